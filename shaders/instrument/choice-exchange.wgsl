// Takes the place of atomicCompareExchangeWeak. SPACE and KIND are filled in for each kind of pointer.
fn lanescope_exchange_SPACE_KIND(location: POINTER, expected: KIND, value: KIND) -> lanescope_Exchange_KIND {
  let result = atomicCompareExchangeWeak(location, expected, value);
  if !result.exchanged && result.old_value == expected {
    atomicStore(&lanescope_choices.failed_spuriously, 1u);
  }
  return lanescope_Exchange_KIND(lanescope_keep_KIND(result.old_value), result.exchanged);
}
