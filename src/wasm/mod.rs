//! The WebAssembly interface, on which the package in `npm/` is built. A request and its answer are JSON.
//!
//! The host calls `dawnstone_call` with the length of a request. The module then calls the host to read the request,
//! to report progress and to answer, so the host never allocates or frees any of the module's memory.

mod engines;
mod request;

use std::error::Error;

use serde::Serialize;

#[cfg(not(target_feature = "simd128"))]
compile_error!("the package needs the flags in .cargo/config.toml, which the variable RUSTFLAGS replaces");

/// No game's text comes near this.
const MAX_REQUEST_BYTES: usize = 1 << 20;

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// What a message to the host holds.
#[repr(u32)]
enum Message {
    Answer = 0,
    Error = 1,
    Progress = 2,
}

#[link(wasm_import_module = "dawnstone")]
unsafe extern "C" {
    /// Writes the request at `bytes`, which has room for the length that the host gave.
    fn read_request(bytes: *mut u8);

    /// Takes a message of JSON. The host may call the module before it returns.
    fn receive(kind: Message, bytes: *const u8, length: usize);
}

/// Serves a request of `length` bytes, and ends with one answer or one error.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_call(length: usize) {
    match read(length).and_then(|bytes| request::answer(&bytes)) {
        Ok(answer) => send(Message::Answer, &answer),
        Err(error) => send(Message::Error, &error.to_string()),
    }
}

/// Ends the search in progress. A search reads the host's clock at every poll, and the host calls this from there.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_stop() {
    engines::stop();
}

fn read(length: usize) -> Fallible<Vec<u8>> {
    if length > MAX_REQUEST_BYTES {
        return Err(format!("the request has {length} bytes: expected up to {MAX_REQUEST_BYTES}").into());
    }
    let mut bytes = vec![0; length];
    // SAFETY: there is room for the length that the host gave.
    unsafe { read_request(bytes.as_mut_ptr()) };
    Ok(bytes)
}

fn send(kind: Message, contents: &impl Serialize) {
    let json = serde_json::to_vec(contents).unwrap_or_default();
    // SAFETY: the host reads only these bytes, and only until it returns.
    unsafe { receive(kind, json.as_ptr(), json.len()) };
}
