import type { Libraries } from "../../../core/model/library.js";
import { each, giving, HARMLESS, LOG, operator } from "./table.js";

/** `make`, `new`, `append`, `panic` and conversions are lowered as syntax. */
export const BUILTINS: Libraries = {
  modules: {},
  apis: {
    globals: {
      ...each("len cap", operator("length")),
      ...each("min max real imag complex", operator("compute")),
      ...each("print println", LOG),
      ...each("close copy delete clear", HARMLESS),
      ...each(
        `any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string
         uint uint8 uint16 uint32 uint64 uintptr`,
        HARMLESS,
      ),
      recover: { does: { is: "recover" } },
    },
    members: {
      ...each("Code StatusCode ExitCode", giving("status")),
      ...each("Stat Lstat", giving("file-facts")),
      ...each("Parse* Unmarshal X509KeyPair CollectAndCompare GatherAndCompare ScrapeAndCompare", giving("parsed")),
    },
    methods: { $send: { does: { is: "store" } } },
  },
};
