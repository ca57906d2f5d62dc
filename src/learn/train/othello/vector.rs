//! An embedding, or any other vector of that width, in floating point.
//!
//! Sums are taken in a fixed order, with no fused operations, so training gives identical weights on every tier.

use bytemuck::{Pod, Zeroable};

use crate::othello::network::{Embedding, WIDTH};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Vector(pub [f32; WIDTH]);

impl Vector {
    pub const ZERO: Vector = Vector([0.0; WIDTH]);

    #[inline(always)]
    pub fn with(self, other: &Vector, combine: impl Fn(f32, f32) -> f32) -> Vector {
        let mut result = self;
        for lane in 0..WIDTH {
            result.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        result
    }

    /// The dot product, over all lanes of all the vectors.
    #[inline(always)]
    pub fn dot<const N: usize>(these: &[Vector; N], those: &[Vector; N]) -> f32 {
        let mut sums = Vector::ZERO;
        for (this, that) in these.iter().zip(those) {
            sums = sums.with(&this.with(that, |a, b| a * b), |sum, product| sum + product);
        }
        let [a, b, c, d]: [wide::f32x8; 4] = bytemuck::cast(sums);
        let [a, b, c, d, e, f, g, h] = ((a + b) + (c + d)).to_array();
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// Adds `scale` times `direction`, and clamps each lane to ±`max`.
    #[inline(always)]
    pub fn add_scaled(&mut self, direction: &Vector, scale: f32, max: f32) {
        *self = self.with(direction, |number, component| clamp(number + scale * component, -max, max));
    }

    pub fn quantised(&self, unit: f32) -> Embedding {
        self.0.map(|number| nearest(number * unit) as i8)
    }

    pub fn of(integers: &Embedding, unit: f32) -> Vector {
        Vector(integers.map(|integer| f32::from(integer) / unit))
    }
}

/// A number that a cast cuts to the integer nearest to `number`.
pub fn nearest(number: f32) -> f32 {
    number + 0.5f32.copysign(number)
}

/// `f32::clamp`, as the two instructions that it is when nothing is NaN.
#[inline(always)]
pub fn clamp(number: f32, min: f32, max: f32) -> f32 {
    let number = if number > min { number } else { min };
    if number < max { number } else { max }
}
