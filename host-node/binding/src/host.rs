//! The engine's `Storage` and `Host` over a JavaScript object. `../src/host.ts` declares the same methods.
//!
//! A method marked `catch` throws only a `Failure`. Numbers cross as `f64`, since 64-bit integers would be BigInts.

use sayonce_app::host::*;
use wasm_bindgen::prelude::*;

use crate::js::{from_js, to_js};

#[wasm_bindgen]
extern "C" {
    pub type JsHost;

    #[wasm_bindgen(method, catch, js_name = list)]
    fn js_list(this: &JsHost, folder: &str) -> Result<Vec<JsFacts>, Failure>;
    #[wasm_bindgen(method, catch, js_name = open)]
    fn js_open(this: &JsHost, path: &str) -> Result<JsFile, Failure>;
    #[wasm_bindgen(method, catch, js_name = publish)]
    fn js_publish(this: &JsHost, path: &str, bytes: &[u8], is_durable: bool) -> Result<(), Failure>;
    #[wasm_bindgen(method, catch, js_name = append)]
    fn js_append(this: &JsHost, path: &str, bytes: &[u8]) -> Result<(), Failure>;
    #[wasm_bindgen(method, catch, js_name = remove)]
    fn js_remove(this: &JsHost, path: &str) -> Result<(), Failure>;
    #[wasm_bindgen(method, js_name = now)]
    fn js_now(this: &JsHost) -> f64;
    #[wasm_bindgen(method, js_name = utcOffset)]
    fn js_utc_offset(this: &JsHost, time: f64) -> i32;
    #[wasm_bindgen(method, js_name = random)]
    fn js_random(this: &JsHost, bytes: &mut [u8]);

    #[wasm_bindgen(method, js_name = platform)]
    fn js_platform(this: &JsHost) -> String;
    #[wasm_bindgen(method, js_name = runtime)]
    fn js_runtime(this: &JsHost) -> Vec<String>;
    #[wasm_bindgen(method, js_name = variable)]
    fn js_variable(this: &JsHost, name: &str) -> Option<String>;
    #[wasm_bindgen(method, catch, js_name = workingFolder)]
    fn js_working_folder(this: &JsHost) -> Result<String, Failure>;
    #[wasm_bindgen(method, js_name = isTerminal)]
    fn js_is_terminal(this: &JsHost, stream: u8) -> bool;
    #[wasm_bindgen(method, js_name = print)]
    fn js_print(this: &JsHost, stream: u8, bytes: &[u8]);
    #[wasm_bindgen(method, catch, js_name = writeOutput)]
    fn js_write_output(this: &JsHost, bytes: &[u8]) -> Result<(), Failure>;
    #[wasm_bindgen(method, js_name = readInput)]
    fn js_read_input(this: &JsHost, into: &mut [u8]) -> usize;
    #[wasm_bindgen(method, js_name = readKey)]
    fn js_read_key(this: &JsHost) -> Option<String>;
    #[wasm_bindgen(method, js_name = metadata)]
    fn js_metadata(this: &JsHost, path: &str) -> Option<JsFacts>;
    #[wasm_bindgen(method, js_name = realPath)]
    fn js_real_path(this: &JsHost, path: &str) -> Option<String>;
    #[wasm_bindgen(method, catch, js_name = writeFile)]
    fn js_write_file(this: &JsHost, path: &str, bytes: &[u8]) -> Result<(), Failure>;
    #[wasm_bindgen(method, catch, js_name = writeFileIf)]
    fn js_write_file_if(this: &JsHost, path: &str, old: &[u8], bytes: &[u8]) -> Result<bool, Failure>;
    #[wasm_bindgen(method, catch, js_name = run)]
    fn js_run(this: &JsHost, process: JsValue, input: &[u8]) -> Result<JsOutcome, Failure>;
    #[wasm_bindgen(method, catch, js_name = detach)]
    fn js_detach(this: &JsHost, process: JsValue) -> Result<(), Failure>;
    #[wasm_bindgen(method, catch, js_name = fetch)]
    fn js_fetch(this: &JsHost, request: JsValue, body: &[u8]) -> Result<JsOutcome, Failure>;
    #[wasm_bindgen(method, catch, js_name = query)]
    fn js_query(this: &JsHost, database: &str, sql: &str) -> Result<String, Failure>;
    #[wasm_bindgen(method, catch, js_name = rename)]
    fn js_rename(this: &JsHost, from: &str, to: &str) -> Result<(), Failure>;
    #[wasm_bindgen(method, catch, js_name = prepareModel)]
    fn js_prepare_model(this: &JsHost, files: JsValue, path: &str) -> Result<(), Failure>;
    #[wasm_bindgen(method, catch, js_name = verifyModel)]
    fn js_verify_model(this: &JsHost, path: &str) -> Result<String, Failure>;
    #[wasm_bindgen(method, catch, js_name = embed)]
    fn js_embed(this: &JsHost, path: &str, texts: JsValue, max_tokens: u32) -> Result<Vec<f32>, Failure>;
    #[wasm_bindgen(method, js_name = sleep)]
    fn js_sleep(this: &JsHost, milliseconds: u32);
    #[wasm_bindgen(method, js_name = exitAfter)]
    fn js_exit_after(this: &JsHost, milliseconds: u32);

    type JsFile;

    #[wasm_bindgen(method, catch, js_name = readInto)]
    fn read_into(this: &JsFile, bytes: &mut [u8], offset: f64) -> Result<(), Failure>;
    #[wasm_bindgen(method, getter)]
    fn size(this: &JsFile) -> f64;
    #[wasm_bindgen(method)]
    fn close(this: &JsFile);

    /// An entry of a listing, or a path's metadata.
    type JsFacts;

    #[wasm_bindgen(method, getter)]
    fn name(this: &JsFacts) -> String;
    #[wasm_bindgen(method, getter)]
    fn size(this: &JsFacts) -> f64;
    #[wasm_bindgen(method, getter)]
    fn modified(this: &JsFacts) -> f64;
    #[wasm_bindgen(method, getter)]
    fn created(this: &JsFacts) -> f64;
    #[wasm_bindgen(method, getter, js_name = isFolder)]
    fn is_folder(this: &JsFacts) -> bool;

    /// A finished process, or a response.
    type JsOutcome;

    #[wasm_bindgen(method, getter)]
    fn code(this: &JsOutcome) -> Option<i32>;
    #[wasm_bindgen(method, getter)]
    fn output(this: &JsOutcome) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn errors(this: &JsOutcome) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn status(this: &JsOutcome) -> u16;
    #[wasm_bindgen(method, getter)]
    fn headers(this: &JsOutcome) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn body(this: &JsOutcome) -> Vec<u8>;

    type Failure;

    #[wasm_bindgen(method, getter)]
    fn message(this: &Failure) -> String;
    #[wasm_bindgen(method, getter, js_name = isMissing)]
    fn is_missing(this: &Failure) -> bool;
}

fn words(failure: Failure) -> String {
    failure.message()
}

fn at(path: &str) -> impl Fn(Failure) -> StorageError {
    move |failure| match failure.is_missing() {
        true => StorageError::NotFound(path.to_owned()),
        false => StorageError::Failed { path: path.to_owned(), cause: failure.message() },
    }
}

fn descriptor(stream: Stream) -> u8 {
    match stream {
        Stream::Input => 0,
        Stream::Output => 1,
        Stream::Errors => 2,
    }
}

/// Bytes cross apart from the JSON, where each would be spelled as a number.
fn without_input(process: &Process) -> JsValue {
    to_js(&Process { input: Vec::new(), ..process.clone() })
}

struct OpenFile {
    file: JsFile,
    path: String,
    size: u64,
}

impl File for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>, StorageError> {
        let failed = |cause: &str| StorageError::Failed { path: self.path.clone(), cause: cause.into() };
        if offset.saturating_add(len as u64) > self.size {
            return Err(failed("unexpected end of file"));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(len).map_err(|_| failed("it does not fit in WebAssembly's memory"))?;
        bytes.resize(len, 0);
        self.file.read_into(&mut bytes, offset as f64).map(|()| bytes).map_err(at(&self.path))
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        self.file.close();
    }
}

impl Storage for JsHost {
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError> {
        let entry = |it: &JsFacts| Entry {
            name: it.name(),
            size: it.size() as u64,
            modified: it.modified() as i64,
            is_folder: it.is_folder(),
        };
        Ok(self.js_list(folder).map_err(at(folder))?.iter().map(entry).collect())
    }

    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError> {
        let file = self.js_open(path).map_err(at(path))?;
        Ok(Box::new(OpenFile { size: file.size() as u64, file, path: path.to_owned() }))
    }

    fn publish(&self, path: &str, bytes: &[u8], durability: Durability) -> Result<(), StorageError> {
        self.js_publish(path, bytes, durability == Durability::Durable).map_err(at(path))
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        self.js_append(path, bytes).map_err(at(path))
    }

    fn remove(&self, path: &str) -> Result<(), StorageError> {
        self.js_remove(path).map_err(at(path))
    }

    fn now(&self) -> i64 {
        self.js_now() as i64
    }

    fn utc_offset(&self, time: i64) -> i32 {
        self.js_utc_offset(time as f64)
    }

    fn random(&self, bytes: &mut [u8]) {
        self.js_random(bytes);
    }
}

impl Host for JsHost {
    fn platform(&self) -> Platform {
        match self.js_platform().as_str() {
            "win32" => Platform::Windows,
            "darwin" => Platform::MacOs,
            _ => Platform::Linux,
        }
    }

    fn runtime(&self) -> Runtime {
        let [node, script] = self.js_runtime().try_into().expect("the host names Node and a script");
        Runtime::Node { node, script }
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.js_variable(name).filter(|value| !value.is_empty())
    }

    fn working_folder(&self) -> Result<String, String> {
        self.js_working_folder().map_err(words)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.js_is_terminal(descriptor(stream))
    }

    fn print(&self, stream: Stream, text: &str) {
        self.js_print(descriptor(stream), text.as_bytes());
    }

    fn write_output(&self, text: &str) -> Result<(), String> {
        self.js_write_output(text.as_bytes()).map_err(words)
    }

    fn read_input(&self) -> Vec<u8> {
        let mut bytes = vec![0; 64 * 1024];
        let len = self.js_read_input(&mut bytes);
        bytes.truncate(len);
        bytes
    }

    fn read_key(&self) -> Option<char> {
        self.js_read_key()?.chars().next()
    }

    fn metadata(&self, path: &str) -> Option<Metadata> {
        let facts = self.js_metadata(path)?;
        let (size, modified, created) = (facts.size() as u64, facts.modified() as i64, facts.created() as i64);
        Some(Metadata { is_folder: facts.is_folder(), size, modified, created })
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.js_real_path(path)
    }

    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        let failed = |failure| StorageError::Failed { path: path.to_owned(), cause: words(failure) };
        self.js_write_file(path, bytes).map_err(failed)
    }

    fn write_file_if(&self, path: &str, old: &[u8], bytes: &[u8]) -> Result<bool, StorageError> {
        let failed = |failure| StorageError::Failed { path: path.to_owned(), cause: words(failure) };
        self.js_write_file_if(path, old, bytes).map_err(failed)
    }

    fn run(&self, process: &Process) -> Result<Finished, String> {
        let done = self.js_run(without_input(process), &process.input).map_err(words)?;
        Ok(Finished { code: done.code(), output: done.output(), errors: done.errors() })
    }

    fn detach(&self, process: &Process) -> Result<(), String> {
        self.js_detach(without_input(process)).map_err(words)
    }

    fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse, String> {
        let head = to_js(&HttpRequest { body: Vec::new(), ..request.clone() });
        let response = self.js_fetch(head, &request.body).map_err(words)?;
        Ok(HttpResponse { status: response.status(), headers: from_js(&response.headers())?, body: response.body() })
    }

    fn query(&self, database: &str, sql: &str) -> Result<Vec<Row>, String> {
        serde_json::from_str(&self.js_query(database, sql).map_err(words)?).map_err(|error| error.to_string())
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), String> {
        self.js_rename(from, to).map_err(words)
    }

    fn prepare_model(&self, files: &ModelFiles, path: &str) -> Result<(), String> {
        self.js_prepare_model(to_js(files), path).map_err(words)
    }

    fn verify_model(&self, path: &str) -> Result<String, String> {
        self.js_verify_model(path).map_err(words)
    }

    fn embed(&self, path: &str, texts: &[&str], max_tokens: u32) -> Result<Vec<Vec<f32>>, String> {
        let all = self.js_embed(path, to_js(&texts), max_tokens).map_err(words)?;
        Ok(all.chunks(all.len().checked_div(texts.len()).unwrap_or(1)).map(Vec::from).collect())
    }

    fn sleep(&self, milliseconds: u32) {
        self.js_sleep(milliseconds);
    }

    fn exit_after(&self, milliseconds: u32) {
        self.js_exit_after(milliseconds);
    }
}
