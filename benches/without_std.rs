//! The scanner beside vte when the core lacks its `std` feature, so that x86-64 validates UTF-8 without vectors.

use std::hint::black_box;

use benchmarks::parsers::{run_scanner, run_vte};
use benchmarks::{READ, Recording, mean, megabytes_per_second, race};

fn main() {
    if cfg!(feature = "host") {
        panic!("this benchmark needs --no-default-features");
    }
    println!("\nScanner without the `std` feature, in {READ}-byte reads (MB/s)\n");
    println!("| File | vte | glasstty | x vte |\n|---|--:|--:|--:|");
    let mut ratios = Vec::new();
    for Recording { name, bytes } in benchmarks::recordings().files {
        let [vte, ours] =
            race([&mut || _ = black_box(run_vte(black_box(&bytes), READ)), &mut || {
                _ = black_box(run_scanner(black_box(&bytes)))
            }])
            .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        println!("| {name} | {vte:.0} | {ours:.0} | {:.1} |", ours / vte);
        ratios.push(ours / vte);
    }
    println!("\nover vte, geometric mean: {:.2}x", mean(&ratios));
}
