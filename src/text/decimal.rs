//! Writes numbers three digits at a time.

/// `000` to `999`.
static TRIPLES: [[u8; 3]; 1000] = {
    let mut triples = [[0; 3]; 1000];
    let mut number = 0;
    while number < triples.len() {
        triples[number] = [digit(number / 100), digit(number / 10), digit(number)];
        number += 1;
    }
    triples
};

const fn digit(number: usize) -> u8 {
    b'0' + (number % 10) as u8
}

/// Writes `number` in decimal at the start of `room`, and returns its length. It may overwrite the
/// three bytes that follow.
///
/// Every copy has a fixed size, so none calls `memcpy`, and no branch depends on whether a small
/// number has one digit or three. That makes it faster here than `itoa`.
#[inline(always)]
pub(crate) fn write_decimal(room: &mut [u8], number: u64) -> usize {
    if number >= 1000 {
        return write_thousands(room, number);
    }
    let [hundreds, tens, ones] = TRIPLES[number as usize];
    let zeros = usize::from(number < 100) + usize::from(number < 10);
    let digits = u32::from_le_bytes([hundreds, tens, ones, 0]) >> (8 * zeros);
    room[..4].copy_from_slice(&digits.to_le_bytes());
    3 - zeros
}

fn write_thousands(room: &mut [u8], number: u64) -> usize {
    let length = write_decimal(room, number / 1000);
    room[length..][..3].copy_from_slice(&TRIPLES[(number % 1000) as usize]);
    length + 3
}

#[cfg(test)]
mod tests {
    use super::write_decimal;

    #[test]
    fn writes_what_display_prints() {
        let around_powers_of_ten = (1..20).flat_map(|n| [10_u64.pow(n) - 1, 10_u64.pow(n)]);
        for number in (0..12_000).chain(around_powers_of_ten).chain([u64::MAX]) {
            let mut room = [0; 20];
            let length = write_decimal(&mut room, number);
            assert_eq!(&room[..length], number.to_string().as_bytes());
        }
    }
}
