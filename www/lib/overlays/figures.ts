// Numbers as people read them. The page imports this file too, so it must hold no state.

export const grouped = (value: number, decimals: number): string =>
  value
    .toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay: "negative" })
    .replace("-", "−");

/** With as many decimals as tell apart the values within `span`. */
export const metres = (value: number, span = Math.abs(value)): string =>
  `${grouped(value, span >= 1000 ? 0 : span >= 10 || span === 0 ? 1 : 2)} m`;
