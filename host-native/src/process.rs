//! Child processes, and this one's time limit.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use sayonce_app::host::{Finished, Process};

/// A child that prints more than this has its pipe closed.
const MAX_OUTPUT_BYTES: u64 = 1024 * 1024 * 1024;

fn command(process: &Process) -> io::Result<Command> {
    let (program, arguments) = process.command.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
    let mut command = Command::new(program);
    command.args(arguments);
    if let Some(folder) = &process.folder {
        command.current_dir(folder);
    }
    for (name, value) in &process.environment {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Ok(command)
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.map(|pipe| pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes));
        sender.send(bytes).ok();
    });
    receiver
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    // SAFETY: the call takes no pointers, and the group is the one that was made for this child.
    unsafe { libc::killpg(leader.cast_signed(), libc::SIGKILL) };
}

#[cfg(not(unix))]
fn kill_group(leader: u32) {
    Command::new("taskkill").args(["/T", "/F", "/PID", &leader.to_string()]).output().ok();
}

pub fn run(process: &Process) -> io::Result<Finished> {
    let deadline = Instant::now() + Duration::from_millis(process.timeout_ms.into());
    let mut command = command(process)?;
    #[cfg(unix)]
    if process.is_group {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (input, pipe) = (process.input.clone(), child.stdin.take());
    thread::spawn(move || pipe.map(|mut pipe| pipe.write_all(&input)));
    let pipes = [drain(child.stdout.take()), drain(child.stderr.take())];
    let [output, errors] =
        pipes.map(|pipe| pipe.recv_timeout(deadline.saturating_duration_since(Instant::now())).unwrap_or_default());
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_micros(200));
    }
    let is_killed = child.try_wait()?.is_none();
    if process.is_group && Instant::now() >= deadline {
        kill_group(child.id());
    }
    if is_killed {
        child.kill().ok();
    }
    Ok(Finished { code: child.wait()?.code().filter(|_| !is_killed), output, errors })
}

/// A Windows child inherits our pipes whatever streams it is given, and a client that reads to their end would wait.
#[cfg(windows)]
fn keep_streams_from_children() {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call only changes a flag, and fails harmlessly for a stream that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

pub fn detach(process: &Process) -> io::Result<()> {
    let mut command = command(process)?;
    // In a group of its own, it is spared when the client ends the hook's.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const NEW_PROCESS_GROUP_WITHOUT_WINDOW: u32 = 0x0000_0200 | 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, NEW_PROCESS_GROUP_WITHOUT_WINDOW);
        keep_streams_from_children();
    }
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    // A server that lives on must not collect zombies.
    thread::spawn(move || child.wait());
    Ok(())
}

pub fn exit_after(milliseconds: u32, last_act: impl FnOnce() + Send + 'static) {
    let watch = move || {
        thread::sleep(Duration::from_millis(milliseconds.into()));
        last_act();
        std::process::exit(0);
    };
    thread::Builder::new().stack_size(512 * 1024).spawn(watch).ok();
}
