//! No input makes a parser panic. `fuzz` tries the same parsers for longer.

mod parsers;
pub mod spoil;

use std::panic::catch_unwind;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use parsers::PARSERS;
use spoil::spoil;

#[test]
fn each_parser_takes_its_sample_and_survives_spoilt_copies() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for parser in PARSERS {
        let sample = (parser.sample)();
        assert!((parser.accepts)(&sample), "{}", parser.name);
        for spoilt in (0..20).map(|_| spoil(&sample, &mut rng)) {
            let survives = catch_unwind(|| (parser.accepts)(&spoilt)).is_ok();
            assert!(survives, "{}: {}", parser.name, spoilt.escape_ascii());
        }
    }
}
