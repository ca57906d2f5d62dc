//! The AdamW optimiser: Adam with decoupled weight decay. It has no bias correction, and warms up instead.

/// Trainable parameters: their values, their gradients in this batch, and Adam's first and second moments.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Parameters<const N: usize>(pub [[f32; N]; 4]);

#[derive(Clone, Copy)]
pub struct Hyperparameters {
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// Adam's ε. Gradients much smaller than this move a parameter less.
    pub epsilon: f32,
}

impl<const N: usize> Parameters<N> {
    pub fn new(values: [f32; N]) -> Self {
        Parameters([values, [0.0; N], [0.0; N], [0.0; N]])
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32; N] {
        &self.0[0]
    }

    #[inline(always)]
    pub fn gradients(&mut self) -> &mut [f32; N] {
        &mut self.0[1]
    }

    /// Updates the values, and clears the gradients.
    #[inline(always)]
    pub fn step(&mut self, Hyperparameters { learning_rate, weight_decay, epsilon }: Hyperparameters) {
        let [values, gradients, means, squares] = &mut self.0;
        for lane in 0..N {
            // The tiny term keeps the moments of an unused parameter from turning subnormal, which is slow.
            let gradient = std::mem::take(&mut gradients[lane]) + 1e-12;
            // β₁ is 0.9, and β₂ is 0.995.
            means[lane] += 0.1 * (gradient - means[lane]);
            squares[lane] += 0.005 * (gradient * gradient - squares[lane]);
            values[lane] -= learning_rate
                * (means[lane] / (squares[lane].sqrt() + epsilon) + weight_decay * values[lane]);
        }
    }
}
