//! Problems that are reported to the local host, and never sent to the peer.

use core::fmt;

/// The part of the protocol that found a problem. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Layer {
    /// Frames and their assembly.
    Framing,
    /// JSON and the schemas.
    Message,
    /// A valid Message that has no place in the session.
    Session,
    /// The host's own adapter or storage.
    Host,
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Framing => "framing",
            Self::Message => "message",
            Self::Session => "session",
            Self::Host => "host",
        })
    }
}

macro_rules! diagnostics {
    ($($layer:ident { $($name:ident $reason:literal $text:literal,)* })*) => {
        /// What was wrong with the input, or on the host. It displays as a phrase for people.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub enum Diagnostic {
            $($(#[doc = concat!("`", $reason, "`: ", $text, ".")] $name,)*)*
        }

        impl Diagnostic {
            /// The layer that found the problem.
            pub fn layer(self) -> Layer {
                match self {
                    $($(Self::$name)|* => Layer::$layer,)*
                }
            }

            /// A name for programs, in snake case, that later releases keep.
            pub fn reason(self) -> &'static str {
                match self {
                    $($(Self::$name => $reason,)*)*
                }
            }
        }

        impl fmt::Display for Diagnostic {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $($(Self::$name => $text,)*)*
                })
            }
        }
    };
}

diagnostics! {
    Framing {
        InvalidHeader "invalid_header" "a frame's header is not `9002;1;frame_id;index;more;` in plain decimals",
        InvalidBase64 "invalid_base64" "a frame's payload is not canonical padded Base64",
        InvalidPieceSize "invalid_piece_size" "a frame is empty, above 3,072 bytes, or short but not the last",
        InvalidTerminator "invalid_terminator" "a frame did not end with ST",
        UnexpectedFrame "unexpected_frame" "a frame does not continue the Message before it",
        Interrupted "interrupted" "something else came between the frames of a Message",
        MessageTooLarge "message_too_large" "a Message is above 1,048,576 bytes",
        Unfinished "unfinished" "the input ended inside a Message",
    }
    Message {
        InvalidUtf8 "invalid_utf8" "a Message is not UTF-8",
        InvalidJson "invalid_json" "a Message is not exactly one strict JSON object",
        DuplicateMember "duplicate_member" "a JSON object has two members of one name",
        JsonTooDeep "json_too_deep" "JSON is nested more than 32 levels deep",
        JsonTooWide "json_too_wide" "the open JSON objects have more than 128 members",
        UnknownVersion "unknown_version" "a Message's version is missing or is not 1",
        UnknownKind "unknown_kind" "a Message's kind is missing or unknown",
        MissingId "missing_id" "a Message lacks an id that its kind needs",
        InvalidMessage "invalid_message" "a Message does not match the schema of its kind",
        IdTooLong "id_too_long" "an id is longer than this endpoint's limit",
    }
    Session {
        WrongDirection "wrong_direction" "a Message is one that only a terminal sends",
    }
    Host {
        MessageBufferFull "message_buffer_full" "a Message does not fit the Message buffer",
        ReplyBufferFull "reply_buffer_full" "a Message was dropped because its reply might not fit the reply buffer",
        SessionStorageTooSmall "session_storage_too_small" "the session storage is too small for the limits",
        AdapterFailed "adapter_failed" "the adapter failed to prepare a change",
        AcceptFailed "accept_failed" "the adapter failed to accept a change, so the endpoint has stopped",
    }
}

impl core::error::Error for Diagnostic {}
