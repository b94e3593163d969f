use super::portable::{Portable, each};
use super::*;
use crate::math::FxRng;
use crate::math::narrow::{LIMIT, Narrow, RATIO, SPEED};

/// Numbers of every magnitude, with the limits and exact ties among them.
fn random_bits(rng: &mut FxRng) -> Bits {
    core::array::from_fn(|_| {
        let size = match rng.below(6) {
            0 => LIMIT,
            1 => 1 << rng.below(30),
            _ => (rng.below(1 << 30) >> rng.below(31)) as i32,
        };
        if rng.below(2) == 0 { size } else { -size }
    })
}

fn every_primitive<I: Isa>(isa: I, records: &[Bits; WIDTH], shift: u32) -> Vec<Bits> {
    let [a, b, c, d, e, f] = isa.gather(records.each_ref());
    let positive = isa.max(a, isa.splat(1));
    let counts = isa.load(&each(|i| records[0][i] & 31));
    let sum =
        isa.sub_long(isa.add_long(isa.multiply(a, b), isa.multiply(c, d)), isa.multiply(e, f));
    let words = [
        isa.add(a, b),
        isa.sub(a, b),
        isa.min(a, b),
        isa.shift_left(a, counts),
        isa.shift_right(positive, counts),
        isa.leading_zeros(positive),
        isa.select(isa.greater(a, b), c, d),
        isa.splat(isa.bitmask(isa.greater(e, f)).into()),
        isa.narrow(isa.clamp_high(isa.multiply(a, b), (1 << (shift - 2)) - 1), shift),
        isa.narrow(
            isa.clamp_high(isa.offset(sum, 1 << (shift - 1)), (1 << (shift - 2)) - 1),
            shift,
        ),
        isa.select(isa.is_positive(sum), a, b),
    ];
    let stored = words.map(|word| isa.store(word));
    [&stored[..], &isa.scatter([f, e, d, c, b, a])].concat()
}

#[test]
fn every_instruction_set_matches_the_portable_one() {
    struct Compare;
    impl Kernel for Compare {
        fn run<I: Isa>(self, isa: I) {
            let mut rng = FxRng::new(1);
            for shift in (2..=32).cycle().take(20_000) {
                let records = core::array::from_fn(|_| random_bits(&mut rng));
                let expected = every_primitive(Portable, &records, shift);
                assert_eq!(every_primitive(isa, &records, shift), expected, "shift {shift}");
            }
        }
    }
    InstructionSet::available().into_iter().for_each(|set| set.dispatch(Compare));
}

#[test]
fn a_product_rounds_to_nearest_or_saturates_and_never_wraps() {
    let mut rng = FxRng::new(3);
    for _ in 0..20_000 {
        let (ratios, speeds) =
            (Row::<RATIO>(random_bits(&mut rng)), Row::<SPEED>(random_bits(&mut rng)));
        let parts = Row::<RATIO>(ratios.0.map(|ratio| ratio.abs().min(Narrow::<RATIO>::ONE.0)));
        let products: Row<SPEED> = (ratios.load(Portable) * speeds.load(Portable)).round().store();
        let fractions = speeds.load(Portable).fraction(parts.load(Portable)).store();
        for lane in 0..WIDTH {
            let nearest =
                |ratio: i32| (i64::from(ratio) * i64::from(speeds.0[lane]) + (1 << 25)) >> 26;
            assert_eq!(i64::from(fractions.0[lane]), nearest(parts.0[lane]));
            let (exact, product) = (nearest(ratios.0[lane]), i64::from(products.0[lane]));
            let sure = i64::from(LIMIT) - 128;
            assert!(product.abs() <= i64::from(LIMIT));
            assert_eq!(product.clamp(-sure, sure), exact.clamp(-sure, sure));
        }
    }
}

#[test]
fn reciprocals_and_directions_are_within_their_stated_errors() {
    let mut rng = FxRng::new(2);
    for _ in 0..5_000 {
        let [xs, ys] = [(); 2].map(|()| Row::<SPEED>(random_bits(&mut rng)));
        let reciprocals = xs.load(Portable).reciprocal().store();
        let [us, vs] = xs.load(Portable).direction(ys.load(Portable)).map(Lanes::store);
        for lane in 0..WIDTH {
            let [x, y] = [xs, ys].map(|row| f64::from(row.0[lane]) / 2f64.powi(20));
            let reciprocal = f64::from(reciprocals.0[lane]) / 2f64.powi(26);
            assert!((reciprocal * x.max(0.125) - 1.0).abs() < 3e-5, "1/{x} is not {reciprocal}");
            let [u, v] = [us, vs].map(|row| f64::from(row.0[lane]) / 2f64.powi(28));
            let length = x.hypot(y).max(f64::MIN_POSITIVE);
            let error = (u - x / length).hypot(v - y / length);
            assert!(
                error < if (1e-4..=900.0).contains(&length) { 1e-4 } else { 4e-3 },
                "the direction of ({x}, {y}) is not ({u}, {v})"
            );
        }
    }
}
