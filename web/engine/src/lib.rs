//! The library as WebAssembly: a request in JSON, with any files' bytes after it, gets a reply in JSON.

mod host;
mod wording;

use std::cell::RefCell;

use mudlark::app::Engine;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(wording::PAGE, host::watch()));
    /// The page writes a request here, and reads the reply from here.
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
}

/// Where to write a request of this length.
#[unsafe(no_mangle)]
pub extern "C" fn make_room(length: usize) -> *mut u8 {
    MESSAGE.set(vec![0; length]);
    message()
}

/// Answers the request, whose JSON is this long. Returns the length of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn answer(json_length: usize) -> usize {
    let request = MESSAGE.take();
    let (json, bytes) = request.split_at(json_length.min(request.len()));
    MESSAGE.set(
        ENGINE
            .with_borrow_mut(|engine| engine.reply(json, bytes))
            .into_bytes(),
    );
    MESSAGE.with_borrow(Vec::len)
}

#[unsafe(no_mangle)]
pub extern "C" fn message() -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| message.as_mut_ptr())
}
