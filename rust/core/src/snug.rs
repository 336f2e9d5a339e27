//! Grows the arrays that have an entry for each agent. Doubling would leave up to half of them unused.

/// An array grows by its length over this...
pub const SPARE_SHARE: usize = 32;
/// ...or doubles, while that adds no more entries than this.
const SMALL: usize = 1024;

pub trait Snug<T> {
    fn reserve_snugly(&mut self, more: usize);

    fn resize_snugly(&mut self, length: usize, value: T)
    where
        T: Clone;
}

impl<T> Snug<T> for Vec<T> {
    #[inline]
    fn reserve_snugly(&mut self, more: usize) {
        if self.capacity() - self.len() < more {
            let step = (self.capacity() / SPARE_SHARE).max(self.capacity().min(SMALL));
            self.reserve_exact(more.max(self.capacity() + step - self.len()));
        }
    }

    #[inline]
    fn resize_snugly(&mut self, length: usize, value: T)
    where
        T: Clone,
    {
        self.reserve_snugly(length.saturating_sub(self.len()));
        self.resize(length, value);
    }
}
