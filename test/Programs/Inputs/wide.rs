// 128-bit arithmetic as rustc emits it, with formatting, sorting and a panic
// that unwinds through it.
use std::collections::BTreeMap;
use std::hint::black_box;

fn mul_mod(mut a: u128, mut b: u128, modulus: u128) -> u128 {
    let mut sum = 0;
    while b != 0 {
        if b & 1 == 1 {
            sum = (sum + a) % modulus;
        }
        a = (a << 1) % modulus;
        b >>= 1;
    }
    sum
}

fn factorial(n: u128) -> u128 {
    (1..=n).fold(1, |product: u128, k| product.checked_mul(k).unwrap())
}

fn main() {
    let mut state = black_box(0x2360ed051fc65da44385df649fccf645_u128);
    let mut values = Vec::new();
    for round in 0..24 {
        state = state.wrapping_mul(state | 5).rotate_left(round * 7) ^ 0x9e37;
        values.push((state >> (round * 5)) as i128);
    }
    values.sort();
    let mut by_weight = BTreeMap::new();
    for pair in values.windows(2) {
        let (a, b) = (pair[0], pair[1]);
        by_weight.insert(a.count_ones() + b.leading_zeros(), a.swap_bytes());
        println!(
            "{} {:?} {:?} {:x} {} {}",
            a.saturating_mul(b),
            a.checked_rem(b),
            a.overflowing_sub(b),
            a.reverse_bits(),
            (a as f64 * 1.5) as u128,
            mul_mod(a as u128 >> 2, b as u128, (1 << 127) - 1),
        );
    }
    println!("{by_weight:?}");
    std::panic::set_hook(Box::new(|_| {}));
    for n in [34, 35] {
        let result = std::panic::catch_unwind(|| factorial(black_box(n)));
        println!("{:?}", result.ok());
    }
}
