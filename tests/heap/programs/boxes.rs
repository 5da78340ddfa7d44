// Allocates through Rust's own allocator.
static mut KEPT: *const u8 = std::ptr::null();

#[inline(never)]
fn boxes() {
    for number in 0..100u64 {
        let boxed = Box::new(number);
        unsafe { std::ptr::write_volatile(&mut KEPT, &*boxed as *const u64 as *const u8) };
    }
    let bytes = Vec::<u8>::with_capacity(1000);
    unsafe { std::ptr::write_volatile(&mut KEPT, bytes.as_ptr()) };
    std::mem::forget(bytes);
}

fn main() {
    boxes();
}
