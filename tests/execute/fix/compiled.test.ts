import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { source } from "../../support/audit.js";
import { folder } from "../../support/repository.js";
import { hasTool } from "../../support/toolchains.js";
import { fix, textAt } from "./support.js";

describe.runIf(hasTool("go", "version"))("Go", () => {
  test("replaces conditions that only log or that are always met, and reads bytes as a text", () => {
    const root = folder({
      "go.mod": "module example.com/fare\n\ngo 1.21\n",
      "fare.go": source`
        package fare
        import "errors"
        type Printer struct { Lead string }
        func New() *Printer { return &Printer{"to "} }
        func (p *Printer) Ticket(zone string) []byte { return []byte(p.Lead + zone) }
        func Check(km int) error {
          if km < 0 { return errors.New("distance is negative") }
          return nil
        }`,
      "fare_test.go": source`
        package fare

        import "testing"

        func TestNegative(t *testing.T) {
          if err := Check(-1); err != nil {
            t.Log(err)
          }
        }

        func TestTicket(t *testing.T) {
          printer := New()
          if printer != nil {
            ticket := printer.Ticket("Oslo")
            _ = ticket
          }
        }
        `.replaceAll("  ", "\t"),
    });
    const { tests } = fix(root, ["--write"]);
    expect(tests.TestNegative.pinned).toEqual(['if err == nil || err.Error() != "distance is negative" { … }']);
    expect(tests.TestTicket).toMatchObject({
      revived: ["asserted the condition `printer != nil`"],
      pinned: ['if string(ticket) != "to Oslo" { … }'],
    });
  });

  test("pins results and errors, but no value that the other tests of the package change", () => {
    const root = folder({
      "go.mod": "module example.com/fare\n\ngo 1.21\n",
      "fare.go": source`
        package fare
        import ("fmt"; "time")
        func Days(since time.Time) bool { return time.Since(since).Hours() > 24 }
        type Class int
        type Quote struct { Cents, Serial int; Zone string; Class Class }
        var serial int
        func Fare(km int) int { return 250 + km*40 }
        func Price(km int) (*Quote, error) {
          if km < 0 { return nil, fmt.Errorf("distance is negative: %d", km) }
          serial++
          return &Quote{Fare(km), serial, "outer", 2}, nil
        }`,
      "fare_test.go": source`
        package fare

        import (
          "errors"
          "io"
          "testing"
          "time"
        )

        func TestNegative(t *testing.T) {
          Price(1)
          _, err := Price(-1)
          _ = err
        }

        func TestPrice(t *testing.T) {
          quote, err := Price(5)
          if err != nil && !errors.Is(err, io.EOF) {
            t.Logf("failed: %v", err)
          }
          _ = quote
        }

        func TestDays(t *testing.T) {
          days := Days(time.Date(1999, 1, 1, 0, 0, 0, 0, time.UTC))
          _ = days
        }

        func TestFare(t *testing.T) {
          if got := Fare(5); got != 451 {
            t.Logf("got %d", got)
          }
        }
        `.replaceAll("  ", "\t"),
    });
    const { tests } = fix(root, ["--write"]);
    expect(tests.TestNegative.pinned).toEqual([
      'if err == nil || !strings.Contains(err.Error(), "distance is negative") { … }',
    ]);
    expect(tests.TestPrice.pinned).toEqual([
      "if err != nil { … }",
      "if quote.Cents != 450 { … }",
      'if quote.Zone != "outer" { … }',
    ]);
    expect(tests.TestDays.reason).toBe("it gives a fixed date to code that may read the clock");
    expect(tests.TestFare).toMatchObject({ outcome: "hides-a-failure", failure: [expect.stringContaining("got 450")] });
    expect(spawnSync("go", ["test", "."], { cwd: root, encoding: "utf8" }).stdout).toMatch(/^ok/);
    expect(spawnSync("gofmt", ["fare_test.go"], { cwd: root, encoding: "utf8" }).stdout).toBe(
      textAt(root, "fare_test.go"),
    );
  });

  test("reads an interface by its text, and writes nothing that the module's version of Go lacks, or that fails as root", () => {
    const root = folder({
      "go.mod": "module example.com/fare\n\ngo 1.20\n",
      "fare.go": source`
        package fare
        import ("fmt"; "io/fs"; "syscall")
        type km int
        func (k km) String() string { return fmt.Sprintf("%d km", int(k)) }
        func Distance(n int) fmt.Stringer { return km(n) }
        func Zones() []string { return []string{"inner", "outer", "airport", "harbour"} }
        func Save(name string) error { return &fs.PathError{Op: "open", Path: "/srv/" + name, Err: syscall.EACCES} }`,
      "fare_test.go": source`
        package fare

        import "testing"

        func TestAirport(t *testing.T) {
          zones := Zones()
          _ = zones
        }

        func TestDistance(t *testing.T) {
          far := Distance(5)
          _ = far
        }

        func TestPermission(t *testing.T) {
          err := Save("ride")
          _ = err
        }
        `.replaceAll("  ", "\t"),
    });
    const { tests } = fix(root, ["--warnings"]);
    expect(tests.TestAirport.pinned).toEqual([
      "inZones := false",
      "for _, item := range zones { … }",
      "if !inZones { … }",
    ]);
    expect(tests.TestDistance.pinned).toEqual(['if far.String() != "5 km" { … }']);
    expect(tests.TestPermission.reason).toBe("its result depends on file permissions, which do not bind root");
  });
});

describe.runIf(hasTool("cargo", "--version"))("Rust", () => {
  test("pins what the compiler lets a test read, and leaves the production code of the file alone", () => {
    const product = source`
      #![deny(unused_variables, unreachable_pub)]
      pub mod ride {
          #[derive(Debug)]
          pub enum Zone { Inner, Outer }
          #[derive(Debug)]
          pub struct Quote { pub cents: u32, margin: u32 }
          pub fn zone(km: u32) -> Zone { if km > 3 { Zone::Outer } else { Zone::Inner } }
          pub fn price(km: u32) -> Result<Quote, String> {
              if km == 0 { return Err("no distance".into()); }
              Ok(Quote { cents: 250 + km * 40, margin: km })
          }
      }`;
    const tests = source`
      #[cfg(test)]
      mod tests {
          use super::ride::{price, zone, Zone};

          #[test]
          fn prices() {
              let result = price(5);
              let _ = result;
          }

          #[test]
          fn refuses() {
              let result = price(0);
              println!("{:?}", result);
          }

          #[test]
          fn zones() {
              matches!(zone(5), Zone::Inner);
          }
      }`;
    const root = folder({
      "Cargo.toml": '[package]\nname = "fare"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `${product}\n${tests}`,
    });
    const { tests: found } = fix(root, ["--write"]);
    expect(found.prices.pinned).toEqual(["assert_eq!(result.unwrap().cents, 450);"]);
    expect(found.refuses.pinned).toEqual(['assert_eq!(result.unwrap_err().to_string(), "no distance");']);
    expect(found.zones.outcome).toBe("hides-a-failure");
    expect(textAt(root, "src/lib.rs").slice(0, product.length)).toBe(product);
  });
});
