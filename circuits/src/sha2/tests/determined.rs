use heirloom_probe::{Determination, Method};

use super::*;
use crate::sha2::bits::{choice_row, majority_row, xor2_row, xor3_row};

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_each_bitwise_row() {
    let xor2 = |b: &mut Builder<F>, [x, y, _]: [Var<F>; 3], z| xor2_row(b, [x, y], z);
    for row in [xor2, xor3_row, majority_row, choice_row] {
        let mut b = Builder::<F>::new();
        let operands = [(); 3].map(|()| b.secret("given", Size::Bit));
        operands.into_iter().for_each(|own| b.enforce("given", own, own, own));
        let result = b.secret("result", Size::Bit);
        row(&mut b, operands, result);
        Determination::new(&b.finish().unwrap()).assert(Method::Cvc5, &["given"], &[]);
    }
}
