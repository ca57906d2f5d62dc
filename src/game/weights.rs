//! What both games' players of weights share.

/// `weights` as they are if they are whole numbers within `±limit`, and otherwise scaled to that.
/// A player's choices do not depend on the scale.
pub(crate) fn whole_numbers<T: Copy + Into<f64>>(weights: &[T], limit: i16) -> Vec<i16> {
    let weights = || weights.iter().map(|&weight| weight.into());
    let limit = f64::from(limit);
    if weights().all(|weight| f64::from(weight as i16) == weight && weight.abs() <= limit) {
        return weights().map(|weight| weight as i16).collect();
    }
    let largest = weights().fold(0.0, |largest, weight| weight.abs().max(largest));
    weights().map(|weight| (weight / largest * limit + 0.5f64.copysign(weight)) as i16).collect()
}
