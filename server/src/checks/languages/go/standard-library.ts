/** The first elements of the paths in Go's standard library, and cgo's `C`. */
export const STANDARD_LIBRARY = new Set(
  `C archive arena bufio builtin bytes cmp compress container context crypto database debug embed encoding errors
  expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp runtime
  simd slices sort strconv strings structs sync syscall testing text time unicode unique unsafe weak`.split(
    /\s+/,
  ),
);
