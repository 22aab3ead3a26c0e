//! Random terminal output, one sequence or run of text a step.

use proptest::prelude::*;
use proptest::strategy::Union;

use support::rigs::screen::Step;

pub const TEXT: &str = "([a-h`qx~ ]|[世界🦀]|[é─]|[e世][\u{301}\u{FE0F}]{1,2}){1,14}";

/// Each with its weight.
const PATTERNS: [(u32, &str); 19] = [
    (14, TEXT),
    (10, "[a-z ]{1,25}"),
    (8, "\r\n"),
    (5, "[\r\n\x08\t\x0B\x0C\x07]"),
    (5, r"\x1B\[[0-9]?[A-G`ade]"),
    (5, r"\x1B\[[0-7]?(;1?[0-9])?[Hf]"),
    (5, r"\x1B\[\??[0-3]?[JK]"),
    (6, r"\x1B\[[0-4]?[LM@PXST]"),
    (2, r"\x1B[DEM]"),
    (1, r"\x1B(H|\[[03]?g|\[[0-3]?[IZ])"),
    (2, r"\x1B\[[0-3]?(;[0-7])?r"),
    (2, r"\x1B([78]|\[[su]|\[\?1048[hl])"),
    (2, r"\x1B\[\?(47|1047|1049)[hll]"),
    (3, r"\x1B\[(4|20|\?6|\?7)[hl]"),
    (1, r"\x1B([=>]|\[\?(1|25|66|1000|1002|1004|2004|2026)[hl])"),
    (1, r"\x1B[()][0B]|[\x0E\x0F]"),
    (1, r"\x1B(c|#8|\[!p)|[x世]\x1B\[[0-9]?b"),
    (4, r"\x1B\[(([0-9]|2[1-9]|[349][0-79]|10[0-7]|4:[03]);?){0,1}(;[0-9])?m"),
    (2, r"\x1B\[[345]8(;5;1?[0-9]{2}|;2(;1?[0-9]{2}){3}|:5:[0-9]{2}|:2:(:1?[0-9]{2}){3})(;1)?m"),
];

/// What only the extensions know.
const XTERM_PATTERNS: [(u32, &str); 15] = [
    (4, r"\x1B\[\?69h\x1B\[[0-5]?(;1?[0-9])?s"),
    (3, r"\x1B\[\?(69|40|3|45|1045|2027|2027|5|12|67|1006|1015|1016)[hl]"),
    (2, r"\x1B(\[[0-3]?('[}~]| [@A])|[69])"),
    (2, r"\x1B\[([0-4]?;[0-6]?;[0-8]?;1?[0-9]?;1;[0-7]?;[0-9]?;1\$v|42(;[0-7]?){4}\$x)"),
    (2, r"\x1B\[(([0-7]?;){4}([0147]\$[rt]|\$[z{])|[0-2]\*x)"),
    (2, r#"\x1B(\[[0-2]"q|[VW])"#),
    (2, r"\x1B([()*+][0AB]|[noNO])|#"),
    (4, r"(👩|\u{200D}|💻|❤|\u{FE0F}|\u{FE0E}|🇫|🇷|🏽|क|\u{94D}|\u{93F}|ᄒ|ᅡ|\u{600}|1){1,6}"),
    (3, r"\x1B\[(4:[0-5]|21|58;5;[1-3]|58:2::1:2:3|59)m"),
    (3, r"\x1B\]8;(id=[12])?;(http://[a-cé])?(\x07|\x1B\\)"),
    (1, r"\x1B\[([0-6] q|\?(1|5|6|7|25|45|69|1000|1006|2027)[sr])"),
    (1, r"\x1B(\]2;[ab]{0,2}\x07|\[2[23]t)"),
    (1, r"\x1B\]((4;[0-3]|1[0-2]);(#[0-9a-f]{3}|\?)|104(;[0-3])?|11[0-2])\x07"),
    (1, r"\x1B\[([>=][0-9]u|<[0-2]?u|>4;[0-2]m|\?u)"),
    (1, r#"\x1B(\[\??6n|P\$q([rsm]|[" ]q)\x1B\\)"#),
];

/// Sizes are from `smallest` up; with `resizes`, about one step in ten is one.
pub fn steps(smallest: u16, resizes: bool) -> impl Strategy<Value = Vec<Step>> {
    steps_of(&PATTERNS, smallest, resizes)
}

/// The same, with the sequences of every extension among them.
pub fn xterm_steps(smallest: u16, resizes: bool) -> impl Strategy<Value = Vec<Step>> {
    steps_of(&[&PATTERNS[..], &XTERM_PATTERNS].concat(), smallest, resizes)
}

fn steps_of(
    patterns: &[(u32, &'static str)],
    smallest: u16,
    resizes: bool,
) -> impl Strategy<Value = Vec<Step>> + use<> {
    let write =
        |pattern| prop::string::string_regex(pattern).unwrap().prop_map(Step::Write).boxed();
    let writes = patterns.iter().map(|&(weight, pattern)| (weight, write(pattern)));
    let resize = size(smallest).prop_map(|(rows, columns)| Step::Resize(rows, columns)).boxed();
    let step = Union::new_weighted(writes.chain(resizes.then_some((8, resize))).collect());
    prop::collection::vec(step, 1..60)
}

pub fn size(fewest_columns: u16) -> impl Strategy<Value = (u16, u16)> {
    (1_u16..8, fewest_columns..20)
}
