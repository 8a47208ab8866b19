//! The engine protocol as a WebAssembly module. The page fills the buffer with a request, and reads the answer from it.

use std::cell::RefCell;

use crate::protocol::{Host, Service};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn random() -> u32;
}

struct Page;

impl Host for Page {
    fn seed(&self) -> u64 {
        random().into()
    }
}

thread_local! {
    static SERVICE: RefCell<Service> = RefCell::new(Service::new(Page));
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this length, and says where it is.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its answer, and gives the length of that.
#[unsafe(no_mangle)]
extern "C" fn reply() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = SERVICE.with_borrow_mut(|service| service.reply(buffer)).into_bytes();
        buffer.len()
    })
}
