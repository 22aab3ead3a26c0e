//! How the host follows a session. The session holds identity; the adapter holds content.

use core::fmt;

use crate::protocol::content::ContentSupport;
use crate::protocol::wire::diagnostic::Diagnostic;
use crate::protocol::wire::message::Operation;
use crate::util::decimal;

/// The number in a Context's name. It displays as the name: `context-1`, `context-2` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ContextId(pub(super) u64);

impl ContextId {
    const PREFIX: &str = "context-";

    /// The id that has exactly this name.
    pub fn from_name(name: &str) -> Option<Self> {
        let digits = name.as_bytes().strip_prefix(Self::PREFIX.as_bytes())?;
        decimal::parse(digits).filter(|&number| number > 0).map(Self)
    }

    pub(crate) fn from_words([low, high]: [u32; 2]) -> Self {
        Self(u64::from(low) | u64::from(high) << 32)
    }

    pub(crate) fn words(self) -> [u32; 2] {
        [self.0 as u32, (self.0 >> 32) as u32]
    }

    /// Writes the name at the end of `room`, and returns it.
    pub(super) fn name(self, room: &mut NameBuffer) -> &str {
        let digits = decimal::format(self.0, room).len();
        let name = &mut room[decimal::MAX_DIGITS - digits..];
        name.iter_mut().zip(Self::PREFIX.bytes()).for_each(|(to, from)| *to = from);
        str::from_utf8(name).unwrap_or_default()
    }
}

pub(super) type NameBuffer = [u8; ContextId::PREFIX.len() + decimal::MAX_DIGITS];

impl fmt::Display for ContextId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name(&mut NameBuffer::default()))
    }
}

/// Where a Context is in its life. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum ContextState {
    /// It takes Operations.
    Open,
    /// The application closed it, or the input ended. All its Blocks are sealed.
    Closed,
    /// The terminal gave it up: output destroyed its Blocks, reset the terminal, or needed its room. Its
    /// Blocks stay as they were.
    Invalidated,
}

impl fmt::Display for ContextState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Open => "open",
            Self::Closed => "closed",
            Self::Invalidated => "invalidated",
        })
    }
}

/// An Operation that has passed every check of the session.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Change<'a> {
    pub(super) operation: &'a Operation<'a>,
    pub(super) context: ContextId,
    pub(super) serial: u64,
    pub(super) removed_chars: usize,
}

impl<'a> Change<'a> {
    /// The Operation as it was sent.
    pub fn operation(&self) -> &'a Operation<'a> {
        self.operation
    }

    /// The Block's Context.
    pub fn context(&self) -> ContextId {
        self.context
    }

    /// The Block's number: they count from 1 in the order of their Appends, across all Contexts.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// How many Unicode scalars go from the end of the Block's text before the edit's content is added.
    pub fn removed_chars(&self) -> usize {
        self.removed_chars
    }
}

/// Why an adapter will not go ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum AdapterError {
    /// It has no room. The application gets `resource_exhausted`.
    ResourceExhausted,
    /// It is broken. The application gets `internal_error`, and the host a diagnostic.
    Failed,
    /// The change adds spans to a line that is a fill. The application gets `invalid_content`.
    ///
    /// That is the one rule of `text/lines` that the endpoint leaves to the adapter, since it takes the
    /// Block's content to tell.
    InvalidContent,
}

impl fmt::Display for AdapterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ResourceExhausted => "the adapter has no room",
            Self::Failed => "the adapter failed",
            Self::InvalidContent => "the content cannot be joined to the Block's",
        })
    }
}

impl core::error::Error for AdapterError {}

/// Learns of every change to a session, in stream order, and can refuse it beforehand.
///
/// Every method defaults to agreeing and doing nothing, so `()` is the adapter of a host that
/// needs none. In a pair, both see everything and either can refuse. A `prepare` method may
/// therefore be followed by nothing, and must leave nothing to undo.
#[allow(unused_variables, reason = "the names document the arguments")]
pub trait Adapter {
    /// The optional content types that it takes, which must stay the same for an endpoint's life. It never
    /// gets any other, so a pair takes those that both do.
    fn content_support(&self) -> ContentSupport {
        ContentSupport::NONE
    }

    /// A Context is about to open. After an error it does not, and its id stays unused.
    fn prepare_context(&mut self, context: ContextId) -> Result<(), AdapterError> {
        Ok(())
    }

    /// A Context has opened, closed or been invalidated.
    fn context_changed(&mut self, context: ContextId, state: ContextState) {}

    /// A change is about to be committed. After an error the Block stays as it is.
    fn prepare(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        Ok(())
    }

    /// The change has been committed. Any error stops the endpoint for good.
    fn accept(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        Ok(())
    }

    /// Something was wrong with the input, or on the host.
    fn diagnostic(&mut self, diagnostic: Diagnostic) {}
}

impl Adapter for () {}

impl<A: Adapter + ?Sized> Adapter for &mut A {
    fn content_support(&self) -> ContentSupport {
        (**self).content_support()
    }

    fn prepare_context(&mut self, context: ContextId) -> Result<(), AdapterError> {
        (**self).prepare_context(context)
    }

    fn context_changed(&mut self, context: ContextId, state: ContextState) {
        (**self).context_changed(context, state);
    }

    fn prepare(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        (**self).prepare(change)
    }

    fn accept(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        (**self).accept(change)
    }

    fn diagnostic(&mut self, diagnostic: Diagnostic) {
        (**self).diagnostic(diagnostic);
    }
}

impl<A: Adapter, B: Adapter> Adapter for (A, B) {
    fn content_support(&self) -> ContentSupport {
        self.0.content_support().shared_with(self.1.content_support())
    }

    fn prepare_context(&mut self, context: ContextId) -> Result<(), AdapterError> {
        self.0.prepare_context(context)?;
        self.1.prepare_context(context)
    }

    fn context_changed(&mut self, context: ContextId, state: ContextState) {
        self.0.context_changed(context, state);
        self.1.context_changed(context, state);
    }

    fn prepare(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        self.0.prepare(change)?;
        self.1.prepare(change)
    }

    fn accept(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        self.0.accept(change).and(self.1.accept(change))
    }

    fn diagnostic(&mut self, diagnostic: Diagnostic) {
        self.0.diagnostic(diagnostic);
        self.1.diagnostic(diagnostic);
    }
}
