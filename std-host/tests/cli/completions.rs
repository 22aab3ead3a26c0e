//! `glasstty completions`.

use std::process::Command;

use crate::{GLASSTTY, glasstty};

#[test]
fn each_shell_gets_a_script_with_the_flags_and_another_is_an_error() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let ran = glasstty(&["completions", shell], "");
        assert!(ran.code == Some(0) && ran.stdout.contains("max-blink-cells"), "{shell}");
    }
    let ran = glasstty(&["completions", "csh"], "");
    assert!(ran.code == Some(2) && ran.stderr.contains("bash"));
}

#[test]
#[ignore = "needs bash and fish"]
fn bash_and_fish_complete_a_flag() {
    let bash = r#"source <("$GLASSTTY" completions bash); COMP_WORDS=(glasstty scan --max-bl); COMP_CWORD=2
        _glasstty glasstty --max-bl scan; echo "${COMPREPLY[@]}""#;
    let fish = "function glasstty; end; $GLASSTTY completions fish | source; complete -C 'glasstty scan --max-bl'";
    for (shell, script) in [("bash", bash), ("fish", fish)] {
        let output =
            Command::new(shell).args(["-c", script]).env("GLASSTTY", GLASSTTY).output().unwrap();
        assert!(output.stdout.starts_with(b"--max-blink-cells"), "{shell}: {output:?}");
    }
}
