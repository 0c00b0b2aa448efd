//! Registers `acmp::value::SIZE::FORM::PERCENT`, where PERCENT of the pairs are one object.

macro_rules! sizes {
    ($($size:ident: $($form:ident)+;)+) => {$(
        mod $size {$(
            #[divan::bench(args = crate::PERCENTS)]
            fn $form(bencher: divan::Bencher, same: usize) {
                let pairs = acmp::pairs(same, |number| std::rc::Rc::new(number.into()));
                crate::time_pairs(bencher, &pairs, acmp::value::$size::$form);
            }
        )+}
    )+};
}

sizes! {
    small: derived bytes rc;
    large: derived bytes rc;
}
