//! Numbers that learn, by Adam with weight decay.

use bytemuck::{Pod, Zeroable};

/// Some numbers; their slopes in this batch; and running means of the slopes and of their squares.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Learned<const N: usize>([[f32; N]; 4]);

#[derive(Clone, Copy)]
pub struct Stride {
    /// How far a number moves under a steady slope.
    pub rate: f32,
    /// How hard it is pulled toward zero, beside that.
    pub decay: f32,
    /// Slopes much below this move it less.
    pub floor: f32,
}

impl<const N: usize> Learned<N> {
    pub fn new(values: [f32; N]) -> Self {
        Learned([values, [0.0; N], [0.0; N], [0.0; N]])
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32; N] {
        &self.0[0]
    }

    #[inline(always)]
    pub fn slopes(&mut self) -> &mut [f32; N] {
        &mut self.0[1]
    }

    /// Steps down the slopes, and clears them.
    #[inline(always)]
    pub fn descend(&mut self, Stride { rate, decay, floor }: Stride) {
        let [values, slopes, means, squares] = &mut self.0;
        for lane in 0..N {
            // The trace keeps the means of an idle number from turning subnormal, which is slow.
            let slope = std::mem::take(&mut slopes[lane]) + 1e-12;
            means[lane] += 0.1 * (slope - means[lane]);
            squares[lane] += 0.005 * (slope * slope - squares[lane]);
            values[lane] -= rate * (means[lane] / (squares[lane].sqrt() + floor) + decay * values[lane]);
        }
    }
}
