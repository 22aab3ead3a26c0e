//! The colours of the terminal that an asciicast was recorded in.

use serde_json::Value;

#[derive(Clone, Debug)]
pub(crate) struct Theme {
    pub(crate) foreground: [u8; 3],
    pub(crate) background: [u8; 3],
    pub(crate) palette: Vec<[u8; 3]>,
}

impl Theme {
    /// Reads the header's member `theme`, or says what is wrong with it.
    pub(super) fn read(theme: &Value) -> Result<Self, String> {
        let colors = |key: &str, counts: &[usize]| {
            let colors: Option<Vec<[u8; 3]>> =
                theme[key].as_str().and_then(|text| text.split(':').map(color).collect());
            colors.filter(|colors| counts.contains(&colors.len())).ok_or_else(|| {
                let wanted = if counts == [1] { "a colour" } else { "8 or 16 colours, each" };
                format!("the theme's `{key}` is not {wanted} spelt #rrggbb")
            })
        };
        Ok(Self {
            foreground: colors("fg", &[1])?[0],
            background: colors("bg", &[1])?[0],
            // Where there are eight, they serve as the bright ones too.
            palette: colors("palette", &[8, 16])?.into_iter().cycle().take(16).collect(),
        })
    }
}

fn color(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6)?;
    let [_, color @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(color)
}
