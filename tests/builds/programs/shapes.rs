//! A generic function, a method, a trait's method and a panic that is caught.
use std::ops::Mul;

#[inline(never)]
fn square<T: Mul<Output = T> + Copy>(x: T) -> T {
    x * x
}

trait Shape {
    fn area(&self) -> usize;
}

struct Tile(usize);

impl Shape for Tile {
    #[inline(never)]
    fn area(&self) -> usize {
        square(self.0)
    }
}

#[inline(never)]
fn refuse(count: usize) {
    if count > 0 {
        std::panic::resume_unwind(Box::new(count));
    }
}

fn main() {
    let count = std::env::args().count();
    let total: usize = (0..3).map(|i| Tile(i + count).area()).sum();
    let refused = std::panic::catch_unwind(|| refuse(count)).is_err();

    assert!(total == 14 && refused);
}
