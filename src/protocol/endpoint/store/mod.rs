//! An adapter that keeps every Block's content, in caller-supplied storage.
//!
//! Contexts form a list, and so do the Blocks of each. Two indexes find the open Contexts and their
//! mutable Blocks. Text is a chain of slots, so a Block grows and shrinks without moving anything.

mod snapshot;
mod styled;

pub use snapshot::{BlockSnapshot, ContextSnapshot, StoredText};

use crate::protocol::content::ContentSupport;
use crate::protocol::endpoint::adapter::{Adapter, AdapterError, Change, ContextId, ContextState};
use crate::protocol::wire::message::{Edit, Lifecycle};
use crate::storage::pool::{Chain, Key, Ledger, Pool, Slot, Tree};
use crate::storage::{Storage, grown};
use styled::Styled;

/// The words of a Context's slot. A Block's slot starts with `NEXT` too.
const NEXT: usize = 0;
const NUMBER: usize = 1;
const STATE: usize = 3;
const FIRST_BLOCK: usize = 4;
const LAST_BLOCK: usize = 5;
const MUTABLE_BLOCKS: usize = 6;

/// The words of a Block's slot.
const ID: usize = 1;
const TEXT: usize = 2;
const SEALED: usize = 3;
const MARKUP: usize = 4;

/// An index entry is a node, and a number as its key.
const ENTRY_SLOTS: usize = 2;

/// Keeps the content of every Block, and gives snapshots of it.
///
/// It serves one endpoint, from that endpoint's start. It drops nothing: when its storage is full
/// it refuses the change, and the application gets `resource_exhausted`. Text takes 32 bytes for
/// every 20 to 23 of its own, a Context 96, and a Block 128 with a short id.
///
/// ```
/// use glasstty::protocol::{Buffers, Content, Edit, Endpoint, Lifecycle, Limits, Message, Operation, Store};
///
/// let mut endpoint = Endpoint::new(Buffers { message: [], session: [0; 2048], replies: [0; 2048] }, Limits::FIRMWARE);
/// let mut store = Store::new([0; 1024]);
/// let edit = Edit::Append { lifecycle: Lifecycle::Mutable, content: Content::plain("Hello") };
/// let append = Operation { operation_id: "1", context_id: "context-1", block_id: "a", edit };
/// endpoint.handle(&Message::ContextOpen { request_id: "r1" }, &mut store)?;
/// endpoint.handle(&Message::Operation(append), &mut store)?;
///
/// let block = store.contexts().flat_map(|context| context.blocks()).next().unwrap();
/// assert_eq!(block.text().unwrap().to_string(), "Hello");
/// # Ok::<(), glasstty::protocol::EndpointError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Store<S> {
    ledger: Ledger,
    contexts: Contexts,
    support: ContentSupport,
    styled: Option<&'static Styled>,
    storage: S,
}

impl<S: Storage> Store<S> {
    /// An empty store.
    pub const fn new(storage: S) -> Self {
        Self {
            ledger: Ledger::new(),
            contexts: Contexts { first: Slot::NONE, last: Slot::NONE, open: Tree::EMPTY },
            support: ContentSupport::NONE,
            styled: None,
            storage,
        }
    }

    /// Also takes these optional content types. A styled Block takes 64 bytes more, and 32 for each line,
    /// each change of style, and every five characters of a continuation.
    #[must_use]
    pub const fn with_content_support(mut self, support: ContentSupport) -> Self {
        self.support = support;
        self.styled = Some(&Styled::CODE);
        self
    }

    /// Every Context, in the order of opening.
    pub fn contexts(&self) -> impl Iterator<Item = ContextSnapshot<'_>> {
        snapshot::contexts(self.storage.slice().as_chunks().0, self.contexts.first)
    }

    /// The pool, grown to have `spare` slots available if it can be.
    fn pool(&mut self, spare: usize) -> (Pool<'_>, &mut Contexts) {
        let bytes = grown(&mut self.storage, self.ledger.bytes_with(spare));
        (Pool::new(bytes, &mut self.ledger), &mut self.contexts)
    }
}

impl<S: Storage> Adapter for Store<S> {
    fn content_support(&self) -> ContentSupport {
        self.support
    }

    fn prepare_context(&mut self, _: ContextId) -> Result<(), AdapterError> {
        let needed = 1 + ENTRY_SLOTS;
        require(self.pool(needed).0.available() >= needed)
    }

    fn context_changed(&mut self, context: ContextId, state: ContextState) {
        if state == ContextState::Open && self.prepare_context(context).is_err() {
            return;
        }
        let (mut pool, contexts) = self.pool(0);
        match state {
            ContextState::Open => contexts.open(&mut pool, context),
            _ => contexts.end(&mut pool, context, state),
        }
    }

    fn prepare(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        let styled = self.styled;
        let mut needed = slots_for(change);
        let mut freed = 0;
        let (mut pool, contexts) = self.pool(0);
        let (_, block) = contexts.target(&mut pool, change)?;
        if let Some(styled) = styled {
            let (more, frees) = (styled.prepare)(pool.slots, block, change)?;
            freed = frees;
            needed += more;
        }
        let (pool, _) = self.pool(needed);
        let lacking = needed.saturating_sub(pool.available() + freed);
        let text = Chain(pool.link(block, TEXT));
        require(text.frees(pool.slots, change.removed_chars(), lacking))
    }

    fn accept(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        // An adapter that wraps this one may not have passed `prepare` on.
        self.prepare(change)?;
        let styled = self.styled;
        let (mut pool, contexts) = self.pool(0);
        let (context, block) = contexts.target(&mut pool, change)?;
        apply(&mut pool, (context, block), change, styled);
        Ok(())
    }
}

#[derive(Clone, Debug)]
struct Contexts {
    first: Slot,
    last: Slot,
    open: Tree,
}

impl Contexts {
    fn open(&mut self, pool: &mut Pool<'_>, id: ContextId) {
        let context = pool.allocate();
        pool.set_number(context, NUMBER, id.0);
        pool.set_word(context, STATE, ContextState::Open as u32);
        pool.set_link(self.last, NEXT, context);
        self.first = self.first.get().unwrap_or(context);
        self.last = context;
        add_entry(pool, &mut self.open, id.0, context);
    }

    fn end(&mut self, pool: &mut Pool<'_>, id: ContextId, state: ContextState) {
        if let Some(context) = take_entry(pool, &mut self.open, id.0) {
            pool.set_word(context, STATE, state as u32);
            Tree(pool.link(context, MUTABLE_BLOCKS)).free(pool, |_, _| {});
        }
    }

    /// The Context and the Block that a change is for; an Append has no Block yet.
    fn target(
        &mut self,
        pool: &mut Pool<'_>,
        change: &Change<'_>,
    ) -> Result<(Slot, Slot), AdapterError> {
        let context =
            entry(pool, &mut self.open, change.context().0).ok_or(AdapterError::Failed)?;
        if let Edit::Append { .. } = change.operation().edit {
            return Ok((context, Slot::NONE));
        }
        let block = with_index(pool, context, |pool, index| entry(pool, index, change.serial()));
        Ok((context, block.ok_or(AdapterError::Failed)?))
    }
}

fn require(fits: bool) -> Result<(), AdapterError> {
    fits.then_some(()).ok_or(AdapterError::ResourceExhausted)
}

fn added_text<'a>(change: &Change<'a>) -> &'a [u8] {
    let content = change.operation().edit.content();
    content.and_then(|content| content.as_plain()).unwrap_or_default().as_bytes()
}

fn slots_for(change: &Change<'_>) -> usize {
    let id = change.operation().block_id.as_bytes();
    Chain::slots_for(added_text(change))
        + match change.operation().edit {
            Edit::Append { lifecycle: Lifecycle::Mutable, .. } => {
                1 + Chain::slots_for(id) + ENTRY_SLOTS
            }
            Edit::Append { .. } => 1 + Chain::slots_for(id),
            _ => 0,
        }
}

fn apply(
    pool: &mut Pool<'_>,
    (context, mut block): (Slot, Slot),
    change: &Change<'_>,
    styled: Option<&Styled>,
) {
    let serial = change.serial();
    match change.operation().edit {
        Edit::Append { lifecycle, .. } => {
            block = pool.allocate();
            let id = Chain::new(pool, change.operation().block_id.as_bytes());
            pool.set_link(block, ID, id.0);
            match pool.link(context, LAST_BLOCK).get() {
                Some(last) => pool.set_link(last, NEXT, block),
                None => pool.set_link(context, FIRST_BLOCK, block),
            }
            pool.set_link(context, LAST_BLOCK, block);
            if lifecycle == Lifecycle::Mutable {
                with_index(pool, context, |pool, index| add_entry(pool, index, serial, block));
            } else {
                pool.set_word(block, SEALED, 1);
            }
        }
        Edit::Seal => {
            with_index(pool, context, |pool, index| take_entry(pool, index, serial));
            pool.set_word(block, SEALED, 1);
        }
        _ => {}
    }
    let mut text = Chain(pool.link(block, TEXT));
    text.pop_chars(pool, change.removed_chars());
    if let Some(styled) = styled {
        (styled.apply)(pool, block, &mut text, change);
    }
    text.push(pool, added_text(change));
    pool.set_link(block, TEXT, text.0);
}

fn with_index<T>(
    pool: &mut Pool<'_>,
    context: Slot,
    work: impl FnOnce(&mut Pool<'_>, &mut Tree) -> T,
) -> T {
    let mut index = Tree(pool.link(context, MUTABLE_BLOCKS));
    let result = work(pool, &mut index);
    pool.set_link(context, MUTABLE_BLOCKS, index.0);
    result
}

fn add_entry(pool: &mut Pool<'_>, index: &mut Tree, number: u64, target: Slot) {
    let node = index.insert(pool, &Key::text(&number.to_le_bytes()));
    pool.set_link(node, Tree::VALUE, target);
}

fn entry(pool: &mut Pool<'_>, index: &mut Tree, number: u64) -> Option<Slot> {
    let node = index.find(pool, &Key::text(&number.to_le_bytes()))?;
    Some(pool.link(node, Tree::VALUE))
}

fn take_entry(pool: &mut Pool<'_>, index: &mut Tree, number: u64) -> Option<Slot> {
    let target = entry(pool, index, number)?;
    index.remove_found(pool, &Key::text(&number.to_le_bytes()));
    Some(target)
}
