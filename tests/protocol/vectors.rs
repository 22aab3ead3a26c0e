//! The behaviour of the protocol's reference endpoint, case by case.

use glasstty::protocol::{ContentSupport, Limits};
use serde_json::Value;

use support::rigs::endpoint::normalized;
use support::rigs::endpoint::{Host, ROOMY, Sizes, messages};
use support::{READ_SIZES, vectors};

fn check(mut host: Host, case: &Value, input: &[u8], read_size: usize) {
    if case["supported"] == true {
        host.endpoint = host.endpoint.with_support();
    }
    let name = format!("{} in reads of {read_size}", case["name"]);
    let sent: Vec<u8> = input.chunks(read_size).flat_map(|read| host.feed(read)).collect();
    assert_eq!(Value::from(messages(&sent)), case["responses"], "{name}");
    assert_eq!(host.contexts(), normalized(&case["contextsBeforeEnd"]), "{name}");
    host.finish();
    assert_eq!(host.endpoint.replies(), b"", "{name}");
    assert_eq!(host.contexts(), normalized(&case["contexts"]), "{name}");
    let layers = host.diagnostics().into_iter().map(|diagnostic| diagnostic.layer().to_string());
    assert_eq!(Value::from_iter(layers), case["diagnostics"], "{name}");
}

#[test]
fn every_vector_passes_in_any_reads() {
    let vectors = vectors("protocol");
    assert_eq!(vectors.len(), 194);
    for (case, input) in &vectors {
        for read_size in READ_SIZES {
            check(Host::new(ROOMY, Limits::HOST), case, input, read_size);
        }
    }
}

#[test]
fn every_vector_of_the_optional_types_passes_in_any_reads() {
    let vectors = vectors("content");
    assert_eq!(vectors.len(), 35);
    for (case, input) in &vectors {
        let lists =
            |name: &str| case["optionalContentTypes"].as_array().unwrap().contains(&name.into());
        let support = match (lists("text/styled"), lists("text/lines")) {
            (true, true) => ContentSupport::ALL,
            (true, false) => ContentSupport::STYLED,
            (false, true) => ContentSupport::LINES,
            (false, false) => ContentSupport::NONE,
        };
        for read_size in READ_SIZES {
            check(
                Host::new(ROOMY, Limits::HOST).with_content_support(support),
                case,
                input,
                read_size,
            );
        }
    }
}

#[test]
fn the_small_vectors_pass_in_the_storage_of_a_microcontroller() {
    let mut vectors = vectors("protocol");
    vectors.retain(|(case, input)| {
        input.len() < 1400 && case["contexts"].as_array().unwrap().len() <= 4
    });
    assert!(vectors.len() > 100);
    for (case, input) in &vectors {
        let sizes = Sizes {
            message: 1024,
            session: Limits::FIRMWARE.session_bytes(3),
            replies: 320,
            ..ROOMY
        };
        check(Host::new(sizes, Limits::FIRMWARE), case, input, 64);
    }
}
