// Package probe is compiled into a copy of the project. It records which functions a test reaches, or breaks one.
// It keeps to the language of the oldest go.mod: no generics.
package probe

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	// Past this many calls, a function's callers are no longer looked at.
	callsWatched = 20000
	// In the orders and the journal, the ids of marks and edits follow those of functions.
	firstMark = 1000000000
)

var (
	journal   *os.File
	observing bool
	chosen    = -1
	operator  string
	// How many results from one call site are looked at.
	surveysPerSite = 300

	lock     sync.Mutex
	sites    = map[place]*site{}
	passed   = map[int]bool{}
	running  int
	reported bool

	// By function. Those whose ids are far apart share a counter.
	calls [1 << 20]int32

	hook = regexp.MustCompile(`\.(Set[uU]p|TearDown|Before|After)(Suite|Test|SubTest)$|\.TestMain$`)

	creator = regexp.MustCompile(`\ncreated by \S+(?: in goroutine (\d+))?\n\t(.+):\d+`)
)

type place struct {
	id     int
	caller uintptr
}

// site is one function, as called from one place.
type site struct {
	phase, from string
	surveysLeft int
	traits      map[string]bool
}

// Call is one call that is watched or broken.
type Call struct {
	id       int
	site     *site
	receiver interface{}
	operator string
}

func init() {
	orders := os.Getenv("CRUCIBLE_ORDERS")
	if orders == "" {
		return
	}
	journal, _ = os.OpenFile(os.Getenv("CRUCIBLE_JOURNAL"), os.O_APPEND|os.O_WRONLY, 0)
	observing = orders == "observe" || orders == "trace"
	if orders == "trace" {
		surveysPerSite = 0
	}
	fmt.Sscan(orders, &chosen, &operator)
}

func counter(id int) *int32 { return &calls[id%len(calls)] }

func write(fields ...string) {
	journal.WriteString(fmt.Sprintf("%d\t%s\n", os.Getppid(), strings.Join(fields, "\t")))
}

func report(change func() string) {
	lock.Lock()
	first := !reported
	reported = true
	lock.Unlock()
	if first {
		write(change())
	}
}

// stack gives the frames from the instrumented function outwards.
func stack() []runtime.Frame {
	counters := make([]uintptr, 256)
	frames := runtime.CallersFrames(counters[:runtime.Callers(4, counters)])
	var all []runtime.Frame
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		all = append(all, frame)
	}
	return all
}

// Enter starts every instrumented function. It gives nil where there is nothing to do.
func Enter(id int, receiver interface{}) *Call {
	if observing {
		return watch(id, receiver)
	}
	if id != chosen {
		return nil
	}
	return sabotage(id, receiver)
}

// At stands before a statement of a test, or in an edited expression. It says whether the edit is to be made.
func At(mark int) bool {
	if observing {
		lock.Lock()
		defer lock.Unlock()
		if !passed[mark] {
			passed[mark] = true
			write(fmt.Sprint(firstMark + mark))
		}
	} else if chosen == firstMark+mark {
		report(func() string { return "was edited" })
		return true
	}
	return false
}

func watch(id int, receiver interface{}) *Call {
	if atomic.LoadInt32(counter(id)) > callsWatched {
		return nil
	}
	atomic.AddInt32(counter(id), 1)
	lock.Lock()
	defer lock.Unlock()
	var caller [1]uintptr
	runtime.Callers(4, caller[:])
	at := sites[place{id, caller[0]}]
	if at == nil {
		at = newSite(stack()[1:])
		sites[place{id, caller[0]}] = at
		// Now, since the function may never return.
		write(fmt.Sprint(id), at.phase, "", at.from)
	}
	if at.surveysLeft == 0 {
		return nil
	}
	at.surveysLeft--
	return &Call{id: id, site: at, receiver: receiver}
}

func newSite(callers []runtime.Frame) *site {
	at := &site{phase: "test", surveysLeft: surveysPerSite, traits: map[string]bool{}}
	for _, frame := range callers {
		if at.from == "" && strings.HasPrefix(frame.File, root) {
			at.from = frame.File
		}
		switch {
		case strings.HasPrefix(frame.Function, "runtime.doInit"):
			at.phase = "init"
		case frame.Function == "testing.AllocsPerRun":
			// A survey allocates, and only the first call is not counted.
			at.surveysLeft = 0
			if surveysPerSite > 0 {
				at.surveysLeft = 1
			}
		case frame.Function == "testing.runExample":
			return at
		case hook.MatchString(frame.Function):
			at.phase = "setup"
		}
	}
	if at.from == "" {
		at.noteCreator()
	}
	return at
}

// noteCreator takes the `go` statement for the caller of a function that starts a goroutine's stack.
func (at *site) noteCreator() {
	trace := make([]byte, 1<<16)
	found := creator.FindSubmatch(trace[:runtime.Stack(trace, false)])
	if found == nil || !strings.HasPrefix(string(found[2]), root) {
		return
	}
	at.from = string(found[2])
	// No test runs in the main goroutine.
	if string(found[1]) == "1" && !strings.HasSuffix(at.from, "_test.go") {
		at.phase = "init"
	}
}

func sabotage(id int, receiver interface{}) *Call {
	lock.Lock()
	defer lock.Unlock()
	// Only the outermost call of a recursion is broken, since two wrongs may cancel out.
	if running > 0 {
		frames := stack()
		for _, frame := range frames[1:] {
			if frame.Function == frames[0].Function {
				return nil
			}
		}
	}
	count := atomic.AddInt32(counter(id), 1)
	call := &Call{id: id, receiver: receiver, operator: operator}
	if operator == "direct" {
		if frames := stack(); len(frames) < 2 || !strings.HasSuffix(frames[1].File, "_test.go") {
			return nil
		}
		call.operator = "wrong"
	}
	if operator == "once" || operator == "alternate" {
		if operator == "once" && count > 1 || operator == "alternate" && count%2 == 1 {
			return nil
		}
		call.operator = "wrong"
	}
	if operator != "skip" {
		running++
	}
	return call
}

// Skips says whether the body is to be left out.
func (call *Call) Skips() bool {
	if call.operator == "skip" {
		report(func() string { return "did nothing" })
	}
	return call.operator == "skip"
}

// Calms says whether a panic is to be recovered from.
func (call *Call) Calms() bool { return call.operator == "swallow" }

// Calmed takes what was recovered.
func (call *Call) Calmed(cause interface{}) {
	if cause != nil {
		report(func() string { return "returned instead of panicking" })
	}
}

// unwinder names the runtime function that is running the deferred call, if the body did not return.
func unwinder() string {
	var counters [4]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(4, counters[:])])
	frame, _ := frames.Next()
	if frame.Function == "runtime.gopanic" || frame.Function == "runtime.Goexit" {
		return frame.Function
	}
	return ""
}

// Leave takes pointers to the results, and says whether it changed them.
func (call *Call) Leave(results ...interface{}) bool {
	unwinding := unwinder()
	if call.site != nil {
		call.survey(results, unwinding)
		return false
	}
	lock.Lock()
	running--
	lock.Unlock()
	if unwinding != "" {
		return false
	}
	if call.operator == "spoil" {
		if spoil(call.receiver) {
			report(func() string { return "left wrong values in its receiver" })
		}
		return false
	}
	changed := false
	for _, result := range results {
		slot := reflect.ValueOf(result).Elem()
		wrong, differs := newVarier(call.operator).result(slot)
		if differs {
			report(func() string { return describe(wrong, slot) })
			slot.Set(wrong)
			changed = true
		}
	}
	return changed
}

func (call *Call) survey(results []interface{}, unwinding string) {
	surveyor := newVarier(survey)
	if unwinding == "" {
		for _, result := range results {
			surveyor.result(reflect.ValueOf(result).Elem())
		}
	}
	lock.Lock()
	defer lock.Unlock()
	found := surveyor.traits
	found["panic"] = unwinding == "runtime.gopanic"
	found["receiver"] = call.receiver != nil
	found["again"] = atomic.LoadInt32(counter(call.id)) > 1
	// Later calls go unseen, and one of them may fail.
	found["more"] = found["success"] && call.site.surveysLeft == 0
	var fresh []string
	for trait, holds := range found {
		if holds && !call.site.traits[trait] {
			call.site.traits[trait] = true
			fresh = append(fresh, trait)
		}
	}
	if len(fresh) > 0 {
		sort.Strings(fresh)
		write(fmt.Sprint(call.id), call.site.phase, strings.Join(fresh, " "), call.site.from)
	}
}
