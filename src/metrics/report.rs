//! The counts, as a caller reads them.

/// Declares a group of counts: plain public data, open to new fields, in camel case as JSON.
macro_rules! counts {
    ($(
        $(#[$doc:meta])* $name:ident {
            $($(#[$field_doc:meta])* $field:ident: $type:ty $(as $json:literal)?,)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
        #[non_exhaustive]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub struct $name {$(
            $(#[$field_doc])*
            $(#[cfg_attr(feature = "serde", serde(rename = $json))])?
            pub $field: $type,
        )*}

        impl Count for $name {
            const ZERO: Self = Self { $($field: <$type>::ZERO,)* };

            #[cfg_attr(target_os = "none", inline(never))]
            fn copied(&self) -> Self {
                Self { $($field: self.$field.copied(),)* }
            }
        }
    )*};
}

/// A count, or a group of them.
pub(super) trait Count: Copy {
    /// `Default`, but usable in a `const fn`.
    const ZERO: Self;

    /// A copy made field by field: `memcpy` takes 700 bytes of a Cortex-M0's flash.
    #[inline]
    fn copied(&self) -> Self {
        *self
    }
}

impl Count for u64 {
    const ZERO: Self = 0;
}

impl Count for bool {
    const ZERO: Self = false;
}

counts! {
    /// How a stream redraws.
    Report {
        /// Raw bytes.
        bytes: u64,
        /// Unicode scalars of text.
        printable_chars: u64,
        /// C0 controls.
        control_chars: ControlChars,
        /// Completed sequences.
        sequences: Sequences,
        /// Erasures of the whole screen or the scrollback.
        full_screen_clears: FullScreenClears,
        /// `CSI J` in modes 0 and 1.
        partial_screen_erases: u64,
        /// `CSI K`.
        line_erases: LineErases,
        /// Synchronized updates: private mode 2026, or iTerm2's `DCS = 1 s` and `DCS = 2 s`.
        dec2026: Dec2026,
        /// Markers, `OSC 697;<id>;<seq>`.
        events: Markers,
        /// Control sequences that end in `A` to `H`, `d` or `f`.
        cursor_moves: u64,
        /// `CSI m`, one for each sequence.
        sgr_changes: u64,
        /// Flicker that the other counts miss.
        flicker: Flicker,
    }

    /// C0 controls. DEL, C1 and the bytes of a string are none.
    ControlChars {
        /// Carriage returns.
        cr: u64,
        /// Line feeds.
        lf: u64,
        /// Backspaces.
        bs: u64,
        /// Horizontal tabs.
        tab: u64,
        /// Bells.
        bel: u64,
        /// All the others.
        other: u64,
    }

    /// Completed sequences. A malformed or aborted one counts as nothing.
    Sequences {
        /// Control sequences.
        csi: u64,
        /// Operating system commands.
        osc: u64,
        /// Escapes other than RIS, and strings other than OSC.
        other_esc: u64,
    }

    /// Erasures of the whole screen or the scrollback.
    FullScreenClears {
        /// `CSI 2 J`, the screen.
        csi_2j: u64 as "csi2J",
        /// `CSI 3 J`, the scrollback.
        csi_3j: u64 as "csi3J",
        /// `ESC c`, a full reset.
        ris: u64,
        /// The sum of the three.
        total: u64,
    }

    /// `CSI K`, by mode.
    LineErases {
        /// Mode 0.
        to_end: u64,
        /// Mode 1.
        to_start: u64,
        /// Mode 2.
        whole: u64,
        /// The sum of the three.
        total: u64,
    }

    /// Synchronized updates: private mode 2026, or iTerm2's `DCS = 1 s` and `DCS = 2 s`.
    Dec2026 {
        /// Sequences that begin one.
        begin: u64,
        /// Sequences that end one.
        end: u64,
        /// Ends with no open begin, plus begins still open. Begins nest.
        unbalanced: u64,
    }

    /// Markers, which a program under test prints to name what it draws.
    Markers {
        /// Whether there was any. Without markers, duplicates are not measurable.
        markers_present: bool,
        /// All markers.
        total: u64,
        /// Those that are not known to be duplicates.
        unique: u64,
        /// Those that repeat the id and seq of an earlier one.
        duplicates: u64,
        /// False once a marker was too long or the storage full: `duplicates` may then be too low.
        duplicates_exact: bool,
        /// Those printed inside a synchronized update.
        covered: u64,
        /// Those printed outside a synchronized update.
        unwrapped: u64,
    }

    /// Flicker of programs that print no markers and avoid `CSI 2 J`.
    Flicker {
        /// `CSI J` in mode 0 straight after a move to row 1, column 1.
        home_erases: u64,
        /// Full clears and home erases inside a synchronized update.
        clears_inside_sync: u64,
        /// `CSI J` and `CSI K` outside a synchronized update.
        unsynced_erases: u64,
        /// Moves of a shown cursor outside a synchronized update.
        visible_cursor_moves: u64,
        /// DECSCUSR, which restarts the cursor's blink.
        cursor_style_changes: u64,
    }
}

#[cfg(feature = "serde")]
impl Report {
    /// The length of the JSON when every count is at its largest.
    pub const MAX_JSON_BYTES: usize = 1280;

    /// Writes the report as compact JSON at the start of `buffer`. `None` if that is too small;
    /// about 700 bytes do for ordinary counts.
    pub fn to_json<'a>(&self, buffer: &'a mut [u8]) -> Option<&'a str> {
        let len = serde_json_core::to_slice(self, buffer).ok()?;
        str::from_utf8(buffer.get(..len)?).ok()
    }
}
