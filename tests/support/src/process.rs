//! Looks at other processes.

/// A process that has died but that nobody has reaped yet counts as gone.
pub fn is_running(pid: &str) -> bool {
    assert!(pid.parse::<u32>().is_ok(), "{pid:?}");
    if cfg!(target_os = "linux") {
        // A minimal Linux has no `ps`.
        let stat = std::fs::read_to_string(format!("/proc/{pid}/stat"));
        return stat.is_ok_and(|stat| !stat.contains(") Z "));
    }
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
    state.stdout.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

/// The most memory that a running process has held so far. Only Linux tells.
pub fn peak_bytes(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(peak.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// Asks again and again until there is an answer, for up to a minute.
pub fn wait_until<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    let attempt = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        ask()
    };
    (0..6000).find_map(attempt).expect("it never happened")
}

/// A program from `examples`, which a plain `cargo test` builds.
pub fn example(name: &str) -> std::path::PathBuf {
    // A test is in `deps`, beside that folder.
    let path =
        std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join(name);
    assert!(path.exists(), "run `cargo test` without `--test`, so that it builds the examples");
    path
}
