/**
 * A read-only mount does not stop a connection to a socket in it, and no list has all sockets: a server may open one at
 * any time. So the kernel is told to make none. `socketpair`, which joins a process to its children, is another call.
 */

/** The kernel's code for each processor, and its number for the call `socket`. */
const PROCESSORS: Record<string, [number, number]> = {
  x64: [0xc000003e, 41],
  arm64: [0xc00000b7, 198],
  riscv64: [0xc00000f3, 198],
};
const [LOAD, IF_EQUAL, RETURN] = [0x20, 0x15, 0x06];
const [CALL, PROCESSOR, FIRST_ARGUMENT] = [0, 4, 16];
const AF_UNIX = 1;
/** The error is ESOCKTNOSUPPORT, which nothing else gives in an ordinary run. */
const [ALLOW, REFUSE] = [0x7fff0000, 0x50000 + 94];

/** A seccomp program that refuses Unix sockets. Undefined if we do not know this processor. */
export function socketFilter(): Uint32Array | undefined {
  const [processor, socket] = PROCESSORS[process.arch] ?? [];
  if (!processor || !socket) return undefined;
  const ifEqual = (value: number, skipIfNot: number): number[] => [IF_EQUAL | (skipIfNot << 24), value];
  return Uint32Array.from([
    ...[LOAD, PROCESSOR, ...ifEqual(processor, 4)],
    ...[LOAD, CALL, ...ifEqual(socket, 3)],
    ...[LOAD, FIRST_ARGUMENT, ...ifEqual(AF_UNIX, 1)],
    ...[RETURN, REFUSE, RETURN, ALLOW],
  ]);
}
