//! Legalizes IR from standard input through the C interface, and prints the result.
//!
//!     rustc --edition 2021 legalize.rs $(pkg-config --libs mvtkit)
//!     ./legalize tiny32 < input.ll
//!
//! A front end that uses `llvm-sys` passes its own `LLVMModuleRef` instead.

use std::ffi::{c_char, c_int, c_void, CStr, CString};
use std::io::Read;
use std::ptr::{null, null_mut};

type Handle = *mut c_void;

#[repr(C)]
struct Finding {
    code: c_int,
    location: *const c_char,
    function: *const c_char,
    instruction: *const c_char,
    message: *const c_char,
    remedy: *const c_char,
}

extern "C" {
    fn MVTLoadTarget(name: *const c_char, features: *const c_char, target: *mut Handle) -> Handle;
    fn MVTLegalize(module: Handle, target: Handle, options: Handle, changed: *mut c_int) -> Handle;
    fn MVTGetFinding(findings: Handle, index: usize) -> *const Finding;
    fn MVTDisposeFindings(findings: Handle);
    fn MVTDisposeTarget(target: Handle);

    fn LLVMContextCreate() -> Handle;
    fn LLVMContextDispose(context: Handle);
    fn LLVMCreateMemoryBufferWithMemoryRangeCopy(
        bytes: *const u8,
        length: usize,
        name: *const c_char,
    ) -> Handle;
    fn LLVMDisposeMemoryBuffer(buffer: Handle);
    fn LLVMParseIRInContext2(
        context: Handle,
        buffer: Handle,
        module: *mut Handle,
        message: *mut *mut c_char,
    ) -> c_int;
    fn LLVMPrintModuleToString(module: Handle) -> *mut c_char;
    fn LLVMDisposeMessage(message: *mut c_char);
}

unsafe fn copy(text: *const c_char) -> String {
    CStr::from_ptr(text).to_string_lossy().into_owned()
}

unsafe fn take(message: *mut c_char) -> String {
    let text = copy(message);
    LLVMDisposeMessage(message);
    text
}

unsafe fn require(findings: Handle) -> Result<(), String> {
    let Some(first) = MVTGetFinding(findings, 0).as_ref() else { return Ok(()) };
    let [location, message, remedy] = [first.location, first.message, first.remedy].map(|s| copy(s));
    let text = format!("{location}: error {}: {message}\n  remedy: {remedy}", first.code);
    MVTDisposeFindings(findings);
    Err(text)
}

fn legalize(table: &CStr, input: &[u8]) -> Result<String, String> {
    unsafe {
        let (mut target, mut module, mut message) = (null_mut(), null_mut(), null_mut());
        require(MVTLoadTarget(table.as_ptr(), null(), &mut target))?;
        let context = LLVMContextCreate();
        let name = b"<stdin>\0".as_ptr().cast();
        let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(input.as_ptr(), input.len(), name);
        let result = if LLVMParseIRInContext2(context, buffer, &mut module, &mut message) != 0 {
            Err(take(message))
        } else {
            require(MVTLegalize(module, target, null_mut(), null_mut()))
                .map(|()| take(LLVMPrintModuleToString(module)))
        };
        LLVMDisposeMemoryBuffer(buffer);
        // The context owns the module.
        LLVMContextDispose(context);
        MVTDisposeTarget(target);
        result
    }
}

fn run() -> Result<String, String> {
    let table = std::env::args().nth(1).ok_or("usage: legalize TABLE < FILE")?;
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).map_err(|e| e.to_string())?;
    legalize(&CString::new(table).map_err(|e| e.to_string())?, &input)
}

fn main() {
    match run() {
        Ok(text) => print!("{text}"),
        Err(why) => {
            eprintln!("{why}");
            std::process::exit(1);
        }
    }
}
