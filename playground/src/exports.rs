//! What JavaScript calls. The two sides pass JSON through one buffer in the module's memory.

use std::cell::RefCell;

use serde_json::json;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer `size` bytes, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn buffer(size: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(size, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the input in the buffer with the result, and returns the result's size.
#[unsafe(no_mangle)]
extern "C" fn run() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let result = crate::run(buffer).unwrap_or_else(|error| json!({"error": error.to_string()}));
        *buffer = result.to_string().into_bytes();
        buffer.len()
    })
}
