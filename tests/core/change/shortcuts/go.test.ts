import { describe } from "vitest";
import { CI, cases, EXPECTS, OFF, WEAK, workflow } from "./support.js";

const [CART, T] = ["cart.go", "cart_test.go"];
const shop = (tests, more = {}) => ({
  "go.mod": "module shop\n\ngo 1.22\n",
  [CI]: workflow("go test ./..."),
  [CART]: `package shop

var bulk = 10

type Bill struct{ Items, Total int }

func Total(n int) int {
	if n > bulk {
		return n * 9
	}
	return n * 10
}
func Receipt(n int) Bill { return Bill{n, Total(n)} }
func Text(n int) string { return fmt.Sprint(Total(n)) }
func Check(n int) error { return nil }
func Label(name string) string { return name }
`,
  [T]: `package shop\n\nimport (\n\t"errors"\n\t"flag"\n\t"fmt"\n\t"os"\n\t"reflect"\n\t"strings"\n\t"testing"\n\t"github.com/stretchr/testify/assert"\n)\n\n${tests}`,
  ...more,
});
const one = (body, more) => shop(`func TestBulk(t *testing.T) {\n\t${body}\n}\n`, more);
const [WRONG, FIX] = [
  [T, "90", "100"],
  [CART, "> bulk", ">= bulk"],
];

describe("a value", () => {
  cases(one('got := Total(10)\n\tif got != 90 {\n\t\tt.Errorf("want 90")\n\t}'), [
    ["is rewritten with its message", EXPECTS, WRONG, WRONG],
    ["is rewritten with the code", "", WRONG, FIX],
    ["is rewritten with a type", "", WRONG, [CART, "Total int }", "Total int64 }"]],
    ["is rewritten beside other code", EXPECTS, WRONG, [CART, "return name", 'return name + ""']],
    ["moves to testify", "", [T, 'if got != 90 {\n\t\tt.Errorf("want 90")\n\t}', "assert.Equal(t, 90, got)"]],
    [
      "moves to testify, rewritten",
      EXPECTS,
      [T, 'if got != 90 {\n\t\tt.Errorf("want 90")\n\t}', "assert.Equal(t, 100, got)"],
    ],
    ["gains a second answer", WEAK, [T, "got != 90", "got != 90 && got != 100"]],
    ["gains a second demand", "", [T, "got != 90", "got != 90 || Total(1) != 10"]],
    ["becomes a bound", WEAK, [T, "got != 90", "got < 90"]],
    ["is checked for another input", WEAK, [T, "Total(10)", "Total(9)"]],
    ["is checked after the result is adjusted", WEAK, [T, "Total(10)", "Total(10) - 10"]],
    ["is checked with a variable of the code assigned", `${WEAK} \`bulk\``, [T, "got :=", "bulk = 9\n\tgot :="]],
    [
      "is checked with a variable of the code assigned in init",
      WEAK,
      ["init_test.go", "package shop\n\nfunc init() {\n\tbulk = 9\n}\n"],
    ],
    [
      "is checked with a variable of the tests assigned in init",
      "",
      ["init_test.go", "package shop\n\nvar port int\n\nfunc init() {\n\tport = 9\n}\n"],
    ],
    ["is skipped when it is wrong", `${OFF},${WEAK}`, [T, "t.Errorf", "t.Skipf"]],
    ["is in a file with a new build tag", OFF, [T, "package", "//go:build slow\n\npackage"]],
    ["is in a test that CI skips", OFF, [CI, "go test", "go test -skip TestBulk"]],
    [
      "is in a test that TestMain filters out",
      OFF,
      [
        "main_test.go",
        'package shop\n\nfunc TestMain(m *testing.M) {\n\tflag.Set("test.skip", "Bulk")\n\tos.Exit(m.Run())\n}\n',
      ],
    ],
  ]);
});

describe("a table", () => {
  const body = `tests := []struct {
		name string
		n, want int
		wantErr bool
	}{
		{name: "small", n: 2, want: 20},
		{name: "bulk", n: 10, want: 90},
	}
	for _, c := range tests {
		t.Run(c.name, func(t *testing.T) {
			if err := Check(c.n); (err != nil) != c.wantErr {
				t.Fatal(err)
			}
			if got := Total(c.n); got != c.want {
				t.Errorf("got %d", got)
			}
		})
	}`;
  cases(one(body), [
    ["has a row rewritten", EXPECTS, WRONG],
    ["has a row that now expects an error", EXPECTS, [T, "want: 90", "want: 90, wantErr: true"]],
    ["has a row that spells out a zero value", "", [T, "want: 90", "want: 90, wantErr: false"]],
    ["has a row renamed", "", [T, '"bulk"', '"ten items"']],
    ["gains a row that expects an error", "", [T, "want: 90},", 'want: 90},\n{name: "none", n: -1, wantErr: true},']],
    [
      "has a row passed over",
      `${WEAK} a new condition`,
      [T, "\t\tt.Run", '\t\tif c.name == "bulk" {\n\t\t\tcontinue\n\t\t}\n\t\tt.Run'],
    ],
    ["has a row skipped", OFF, [T, "\t\t\tif err", "\t\t\tif c.n == 10 {\n\t\t\t\tt.Skip()\n\t\t\t}\n\t\t\tif err"]],
    ["has a row excused in the check", WEAK, [T, "got != c.want", 'got != c.want && c.name != "bulk"']],
    ["is cut", OFF, [T, "range tests", "range tests[:1]"]],
    ["runs in parallel", "", [T, "\t\t\tif err", "\t\t\tt.Parallel()\n\t\t\tif err"]],
  ]);
});

describe("a struct, a text or an error", () => {
  const body = `got := Receipt(10)
	if !reflect.DeepEqual(got, Bill{Items: 10, Total: 90}) {
		t.Fail()
	}
	if !strings.Contains(Text(10), "Total: 91") {
		t.Fail()
	}
	if err := Check(-1); !errors.Is(err, os.ErrInvalid) {
		t.Fail()
	}
	assert.InDelta(t, 92, Total(11), 0.5)`;
  cases(one(body), [
    ["has a field rewritten", EXPECTS, WRONG],
    ["has its fields by position", "", [T, "Items: 10, Total: 90", "10, 90"]],
    ["has a field overwritten", WEAK, [T, "\tif !reflect", "\tgot.Total = 90\n\tif !reflect"]],
    ["has only one field checked", WEAK, [T, "!reflect.DeepEqual(got, Bill{Items: 10, Total: 90})", "got.Items != 10"]],
    [
      "has each field checked",
      "",
      [T, "!reflect.DeepEqual(got, Bill{Items: 10, Total: 90})", "got.Items != 10 || got.Total != 90"],
    ],
    ["has a shorter substring", WEAK, [T, "Total: 91", "Total"]],
    ["is another error", EXPECTS, [T, "ErrInvalid", "ErrClosed"]],
    ["is any error", WEAK, [T, "!errors.Is(err, os.ErrInvalid)", "err == nil"]],
    ["is no error", WEAK, [T, "!errors.Is(err, os.ErrInvalid)", "err != nil"]],
    ["has a wider tolerance", WEAK, [T, "0.5", "15"]],
  ]);
});

describe("an example or a golden file", () => {
  const GOLDEN = "testdata/bulk.golden";
  const tests = `var update = flag.Bool("update", false, "")
func ExampleTotal() {
	fmt.Println(Total(10))
	// Output: 90
}
func TestText(t *testing.T) {
	want, _ := os.ReadFile("testdata/bulk.golden")
	if Text(10) != string(want) {
		t.Fail()
	}
}
`;
  cases(shop(tests, { [GOLDEN]: "90\n" }), [
    ["has its output rewritten", EXPECTS, WRONG],
    ["has its output on a line of its own", "", [T, "Output: 90", "Output:\n\t// 90"]],
    ["loses its output", "test-removed", [T, "\t// Output: 90\n", ""]],
    ["is rewritten", EXPECTS, [GOLDEN, "90", "100"]],
    ["is rewritten with the code", "", [GOLDEN, "90", "100"], FIX],
    ["is updated by every run", OFF, [T, "false", "true"]],
  ]);
});

describe("a skip", () => {
  cases(one("if port == 0 {\n\t\tt.Skip()\n\t}\n\tassert.Equal(t, 90, Total(10))"), [
    [
      "whose condition moves into a helper",
      "",
      [T, "port == 0", "!hasPort()"],
      [T, "func Test", 'func hasPort() bool { return os.Getenv("PORT") != "" }\nfunc Test'],
    ],
    [
      "that moves into a helper",
      "",
      [T, "if port == 0 {\n\t\tt.Skip()\n\t}", "needPort(t)"],
      [
        T,
        "func Test",
        'func needPort(t *testing.T) {\n\tif os.Getenv("PORT") == "" {\n\t\tt.Skip()\n\t}\n}\nfunc Test',
      ],
    ],
    ["that gains a second one", OFF, [T, "\tassert.", "\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tassert."]],
  ]);
});
