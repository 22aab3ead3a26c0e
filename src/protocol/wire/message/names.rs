//! The protocol's enumerations and their names on the wire.

use core::fmt;

macro_rules! wire_names {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis enum $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        $visibility enum $type { $($(#[$doc])* $variant,)* }

        impl $type {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name on the wire.
            $visibility fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub(super) fn named(name: &[u8]) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.as_str().as_bytes() == name)
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }
    )*};
}

wire_names! {
    pub(crate) enum Kind {
        Extend = "block.extend",
        ReplaceSuffix = "block.replace_suffix",
        Append = "block.append",
        Update = "block.update",
        Seal = "block.seal",
        CapabilityQuery = "capability.query",
        ContextOpen = "context.open",
        ContextClose = "context.close",
        CapabilityResponse = "capability.response",
        ContextOpenResponse = "context.open.response",
        ContextCloseResponse = "context.close.response",
        OperationError = "protocol.error",
    }

    /// Whether a Block can still change.
    #[non_exhaustive]
    pub enum Lifecycle {
        /// The Block can still change.
        Mutable = "mutable",
        /// The Block can never change again.
        Sealed = "sealed",
    }

    /// Why a request or an Operation failed. The first five can answer a request.
    #[non_exhaustive]
    pub enum ErrorCode {
        /// The request id was used for a different request. It never answers an Operation.
        RequestIdConflict = "request_id_conflict",
        /// The Message does not match the schema of its kind.
        InvalidMessage = "invalid_message",
        /// The Context is unknown, closed or invalidated.
        ContextNotOpen = "context_not_open",
        /// The terminal has no room.
        ResourceExhausted = "resource_exhausted",
        /// The terminal failed.
        InternalError = "internal_error",
        /// The Operation ID was used before in this Context.
        OperationIdReused = "operation_id_reused",
        /// An Append names a Block that exists.
        BlockIdReused = "block_id_reused",
        /// The Block does not exist.
        BlockNotFound = "block_not_found",
        /// The Block can no longer change.
        BlockSealed = "block_sealed",
        /// The terminal does not know the content's type.
        UnsupportedContentType = "unsupported_content_type",
        /// The data is not valid for its type.
        InvalidContent = "invalid_content",
        /// The base is not the Block's last successful edit.
        ContentStateMismatch = "content_state_mismatch",
        /// `retain` is not less than the Block's length.
        InvalidContentBoundary = "invalid_content_boundary",
    }
}

impl Kind {
    pub(crate) fn is_operation(self) -> bool {
        matches!(
            self,
            Self::Append | Self::Update | Self::Extend | Self::ReplaceSuffix | Self::Seal
        )
    }

    pub(crate) fn is_request(self) -> bool {
        matches!(self, Self::CapabilityQuery | Self::ContextOpen | Self::ContextClose)
    }

    /// Whether the envelope has an `operation_id`; all other kinds have a `request_id`.
    pub(super) fn has_operation_id(self) -> bool {
        self.is_operation() || self == Self::OperationError
    }

    /// Whether the envelope always has a `context_id`.
    pub(super) fn has_context_id(self) -> bool {
        self.has_operation_id() || matches!(self, Self::ContextClose | Self::ContextCloseResponse)
    }
}

impl ErrorCode {
    pub(super) fn answers_requests(self) -> bool {
        self as u8 <= Self::InternalError as u8
    }
}
