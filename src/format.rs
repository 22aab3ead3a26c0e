//! `defmt::Format` for the public types that cannot derive it.

use defmt::{Display2Format, Format, Formatter, write};

use crate::protocol::{
    BlockRecord, BlockSnapshot, Client, ContextSnapshot, Decoder, Endpoint, Store, StoredText,
};
use crate::screen::{Cell, EncodedInput, Glyph, Origin, Row, Run, Screen};
use crate::storage::Storage;
use crate::terminal::{BlockPart, Terminal};
use crate::{detect, history, metrics, scanner};

/// Each entry is the generics, the type, a name for the value, and the arguments of `write!`.
macro_rules! formats {
    ($([$($generics:tt)*] $type:ty, $this:pat => ($($arguments:tt)*);)*) => {$(
        impl<$($generics)*> Format for $type {
            fn format(&self, f: Formatter<'_>) {
                let $this = self;
                write!(f, $($arguments)*);
            }
        }
    )*};
}

// Text is its text. A part with storage shows its gist: the storage could be kilobytes.
formats! {
    [] Glyph, glyph => ("{}", Display2Format(glyph));
    [O: Origin] Row<'_, O>, row => ("{}", Display2Format(row));
    [O: Origin] Run<'_, O>, run => ("{}", Display2Format(run));
    [] StoredText<'_>, text => ("{}", Display2Format(text));
    [] EncodedInput, encoded => ("{=[u8]:a}", **encoded);
    [] BlockSnapshot<'_>, block => ("Block {} ({})", block.id(), block.lifecycle());
    [] ContextSnapshot<'_>, context => ("{} ({})", context.id(), context.state());
    [] crate::screen::KeySet, set => ("{=str}", set.term());
    [] crate::protocol::ContentSupport, _ => ("ContentSupport");
    [] crate::terminal::Search, _ => ("Search");
    [] BlockRecord, _ => ("BlockRecord");
    [] scanner::Scanner, scanner => ("Scanner {{ is_idle: {} }}", scanner.is_idle());
    [] detect::Detector, detector => ("Detector {{ finding: {} }}", detector.finding());
    [S: Storage] metrics::Metrics<S>, metrics => ("{}", metrics.report());
    [S: Storage<Cell>] Screen<S>, screen => ("Screen {{ size: {}, cursor: {} }}", screen.size(), screen.cursor());
    [C: Storage<Cell>, S: Storage, B: BlockPart] Terminal<C, S, B>, terminal => ("Terminal {{ screen: {} }}", terminal.screen());
    [M: Storage, S: Storage, R: Storage] Endpoint<M, S, R>, endpoint => ("Endpoint {{ unsent: {} }}", endpoint.replies().len());
    [S: Storage, R: Storage<BlockRecord>] Client<S, R>, client => ("Client {{ unsent: {} }}", client.output().len());
    [S] crate::blinks::Blinks<S>, _ => ("Blinks");
    [] crate::blinks::Watch<'_>, _ => ("Watch");
    [] crate::blinks::Blink<'_>, blink => ("{} cells by {}", blink.cells(), blink.cause());
    [] crate::blinks::Flash<'_>, flash => ("{} cells by {}", flash.cells(), flash.cause());
    [] crate::blinks::BlankedRow<'_>, row => ("BlankedRow {{ index: {} }}", row.index());
    [S] history::History<S>, _ => ("History");
    [S] crate::events::Events<S>, _ => ("Events");
    [S] Decoder<S>, _ => ("Decoder");
    [M] crate::screen::Mirror<M>, _ => ("Mirror");
    [F: FnMut(&crate::screen::Row<'_>)] crate::screen::Relay<F>, _ => ("Relay");
    [S] Store<S>, _ => ("Store");
}

#[cfg(feature = "alloc")]
formats! { [T] crate::storage::CappedVec<T>, _ => ("CappedVec"); }
#[cfg(feature = "embedded-io")]
formats! {
    [S] crate::io::Pump<S>, _ => ("Pump");
    [] crate::io::Charset, _ => ("Charset");
}
#[cfg(feature = "embedded-graphics")]
formats! {
    [] crate::graphics::Painter<'_>, _ => ("Painter");
    [D: embedded_graphics::prelude::DrawTarget, M] crate::graphics::Panel<D, M>, _ => ("Panel");
}
