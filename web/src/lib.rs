//! What `site/worker.js` calls. A message and then its answer pass through one buffer.

use std::cell::RefCell;

type Browser = Box<dyn FnMut(&[u8]) -> String>;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static BROWSER: RefCell<Browser> = RefCell::new(Box::new(retrylab::browser()));
}

/// Gives the buffer this length, keeping what it holds, and returns where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the message in the buffer with its answer, and returns the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = BROWSER.with_borrow_mut(|browser| browser(buffer)).into_bytes();
        buffer.len()
    })
}
