use ark_ff::Field;
use zeroize::Zeroizing;

/// Inverts secrets for the price of one inversion, and wipes the running products, which arkworks'
/// routine does not. If any element is zero, all become zero.
pub fn invert_all<F: Field>(elements: &mut [F]) {
    let mut before = Zeroizing::new(Vec::with_capacity(elements.len()));
    let mut product = F::ONE;
    for element in elements.iter() {
        before.push(product);
        product *= element;
    }
    let mut inverse = product.inverse().unwrap_or_default();
    for (element, before) in elements.iter_mut().zip(before.iter()).rev() {
        (*element, inverse) = (inverse * before, inverse * *element);
    }
}
