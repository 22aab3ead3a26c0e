//! What the scanner reports. Every view borrows from the input or the scanner for one callback.

/// A run of printable characters.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Text<'a> {
    pub(super) text: &'a str,
    pub(super) chars: usize,
}

impl<'a> Text<'a> {
    /// Cuts the run before this byte. Either part may be empty.
    #[inline]
    pub(crate) fn split_at(self, index: usize) -> (Self, Self) {
        let (start, rest) = self.text.split_at_checked(index).unwrap_or((self.text, ""));
        let chars = match self.is_ascii() {
            true => start.len(),
            false if rest.is_empty() => self.chars,
            false => start.chars().count(),
        };
        (Self { text: start, chars }, Self { text: rest, chars: self.chars - chars })
    }

    /// What invalid UTF-8 becomes.
    #[inline]
    pub(super) fn replacement() -> Self {
        Self { text: "\u{FFFD}", chars: 1 }
    }

    /// The run: never empty, and free of C0, DEL and C1.
    #[inline]
    pub fn as_str(&self) -> &'a str {
        self.text
    }

    /// Whether every character is ASCII.
    #[inline]
    pub fn is_ascii(&self) -> bool {
        self.chars == self.text.len()
    }

    /// The number of Unicode scalars, which the scanner counted on its way.
    #[inline]
    pub fn char_count(&self) -> usize {
        self.chars
    }
}

/// A control sequence, or the header of a DCS, which has the same form.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Csi<'a> {
    pub(super) params: Params<'a>,
    pub(super) intermediates: &'a [u8],
    /// Zero when there is none.
    pub(super) marker: u8,
    pub(super) final_byte: u8,
    pub(super) overflowed: bool,
}

impl<'a> Csi<'a> {
    /// One with nothing but numbers between semicolons.
    #[inline(always)]
    pub(super) fn plain(values: &'a [u16], final_byte: u8) -> Self {
        let params = Params { values, omitted: 0, joined: 0 };
        Self { params, intermediates: &[], marker: 0, final_byte, overflowed: false }
    }

    /// The `<`, `=`, `>` or `?` that opened the parameters.
    #[inline]
    pub fn private_marker(&self) -> Option<u8> {
        (self.marker != 0).then_some(self.marker)
    }

    /// The parameters, each with its sub-parameters. `CSI m` has none; `CSI ; m` has two, omitted.
    #[inline]
    pub fn params(&self) -> Params<'a> {
        self.params
    }

    /// Parameters and sub-parameters in order, at most 32. An omitted one reads as 0.
    #[inline]
    pub fn values(&self) -> &'a [u16] {
        self.params.values
    }

    /// Bit `n`: a colon follows value `n`.
    #[inline]
    pub(crate) fn colons(&self) -> u32 {
        self.params.joined
    }

    /// The intermediate bytes, at most two.
    #[inline]
    pub fn intermediates(&self) -> &'a [u8] {
        self.intermediates
    }

    /// The byte that ended the sequence, `@` to `~`.
    #[inline]
    pub fn final_byte(&self) -> u8 {
        self.final_byte
    }

    /// Whether values past the 32nd, or intermediates past the second, were dropped.
    #[inline]
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }
}

/// The semicolon-separated parameters of a [`Csi`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Params<'a> {
    pub(super) values: &'a [u16],
    /// Bit `n`: value `n` had no digits.
    pub(super) omitted: u32,
    /// Bit `n`: a colon follows value `n`.
    pub(super) joined: u32,
}

impl<'a> Iterator for Params<'a> {
    type Item = Param<'a>;

    #[inline]
    fn next(&mut self) -> Option<Param<'a>> {
        let omitted = self.omitted;
        let mut len = 0;
        let mut joined = true;
        while joined && len < self.values.len() {
            joined = self.joined & 1 != 0;
            self.joined >>= 1;
            self.omitted >>= 1;
            len += 1;
        }
        let (values, rest) = self.values.split_at_checked(len)?;
        self.values = rest;
        (len > 0).then_some(Param { values, omitted })
    }
}

/// One parameter with its colon-separated sub-parameters, such as `38:2::255:0:0`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Param<'a> {
    values: &'a [u16],
    omitted: u32,
}

impl<'a> Param<'a> {
    /// The value before any colon, saturated at 65,535, or `None` if it was omitted.
    #[inline]
    pub fn value(&self) -> Option<u16> {
        self.parts().next().flatten()
    }

    /// The values after each colon; `None` for an omitted one.
    #[inline]
    pub fn sub_params(&self) -> impl Iterator<Item = Option<u16>> + use<'a> {
        self.parts().skip(1)
    }

    #[inline]
    fn parts(&self) -> impl Iterator<Item = Option<u16>> + use<'a> {
        let omitted = self.omitted;
        let values = self.values.iter().enumerate();
        values.map(move |(index, &value)| (omitted >> index & 1 == 0).then_some(value))
    }
}

/// An escape sequence that opens neither a control sequence nor a string, such as `ESC ( B`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Escape<'a> {
    pub(super) intermediates: &'a [u8],
    pub(super) final_byte: u8,
}

impl<'a> Escape<'a> {
    /// The intermediate bytes, at most two.
    #[inline]
    pub fn intermediates(&self) -> &'a [u8] {
        self.intermediates
    }

    /// The byte that ended the sequence, `0` to `~`.
    #[inline]
    pub fn final_byte(&self) -> u8 {
        self.final_byte
    }
}

/// The kind of control string that begins.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::exhaustive_enums, reason = "ECMA-48 closes the list")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum StringStart<'a> {
    /// Operating system command, `ESC ]`.
    Osc,
    /// Device control string, `ESC P`, with its header.
    Dcs(Csi<'a>),
    /// Application program command, `ESC _`.
    Apc,
    /// Privacy message, `ESC ^`.
    Pm,
    /// Start of string, `ESC X`.
    Sos,
}

/// Why a control string ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum StringEnd {
    /// BEL, which ends only an OSC.
    Bel,
    /// The string terminator, `ESC \`.
    St,
    /// CAN, SUB, or an ESC that began something else. Linux's `ESC ] R` and `ESC ] P nrrggbb`, which
    /// have no terminator, end like this too, with no data.
    Aborted,
    /// The stream ended first.
    EndOfInput,
}

impl StringEnd {
    /// Whether the string reached its terminator, so that a terminal would act on it.
    #[inline]
    pub fn is_complete(self) -> bool {
        matches!(self, Self::Bel | Self::St)
    }
}

/// Why a sequence must not be executed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Discard {
    /// It reached its end, but broke the grammar on the way.
    Malformed,
    /// It was cut short by CAN, SUB, ESC or the end of the stream.
    Aborted,
}
