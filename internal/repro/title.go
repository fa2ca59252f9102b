package repro

import (
	"cmp"
	"os"
	"regexp"
	"strconv"
	"strings"

	"clconform/internal/api"
	"clconform/internal/repro/rules"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// These match the causes that package isolate writes for a crash or a hang.
var (
	fatalSignal = regexp.MustCompile(`died of (SIG\w+)`)
	callsExit   = regexp.MustCompile(`called (exit\(-?\d+\))`)
	hangs       = regexp.MustCompile(`^no answer within`)
	floods      = regexp.MustCompile(`^the driver printed (over \S+ \S+)`)
	fatalCall   = regexp.MustCompile(` in (cl[A-Z]\w*|exit)$`)
)

// startsInEnglish matches a first word that is no function's name, and so takes a capital.
var startsInEnglish = regexp.MustCompile(`^[a-z-]+ `)

// Title says what is wrong, in the terms of a driver's bug tracker.
func (b *Bundle) Title() string {
	const maxLength = 200
	r := b.Result
	subject, remark := subjectOf(r.Name), ""
	if strings.HasPrefix(subject, "(") {
		subject, remark = "", " "+subject
	}
	title := cmp.Or(deathTitle(r, subject), failureTitle(r.Cause, subject)) + remark
	if startsInEnglish.MatchString(title) {
		title = strings.ToUpper(title[:1]) + title[1:]
	}
	// Said is the driver's own message. After a crash it may be the signal and the top frames.
	said, _, _ := strings.Cut(strings.TrimSpace(r.Said), "\n")
	if frames, ok := strings.CutPrefix(said, capture(fatalSignal, r.Cause)+" "); ok {
		title += ", " + frames
	} else if said != "" {
		title += ": " + said
	}
	return plain.Line(plain.Cut(title, maxLength))
}

// deathTitle is the title for a crash or a hang. For any other result it is "".
func deathTitle(r reports.Result, subject string) string {
	verb := deathVerb(r)
	if verb == "" {
		return ""
	}
	switch call := capture(fatalCall, r.Cause); {
	case call == "exit":
		return "The driver " + verb + " when the process exits"
	case call == "":
		verb = "The driver " + verb
	case strings.HasPrefix(subject, call+" "):
		return subject + " " + verb
	default:
		verb = call + " " + verb
	}
	if subject == "" {
		return verb
	}
	return verb + " on " + subject
}

// deathVerb reads the cause and not the status, because a crash is only a warning if the specification does not
// define the result of the call.
func deathVerb(r reports.Result) string {
	switch signal := capture(fatalSignal, r.Cause); {
	case r.Status == reports.Fail:
		return ""
	case signal == "SIGABRT":
		return "aborts"
	case signal != "":
		return "crashes with " + signal
	case callsExit.MatchString(r.Cause):
		return "calls " + capture(callsExit, r.Cause)
	case floods.MatchString(r.Cause):
		return "prints " + capture(floods, r.Cause)
	case r.Status == reports.Timeout || hangs.MatchString(r.Cause):
		return "hangs"
	case strings.Contains(r.Cause, "worker's pipes"):
		return "closes or writes to the application's file descriptors"
	case r.Status == reports.Crash:
		return "crashes"
	}
	return ""
}

func capture(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// plainerCauses replaces the words of a cause that need knowledge of this suite.
var plainerCauses = strings.NewReplacer(
	"a function is right alone, but wrong in a kernel of several tests", "wrong result only beside other functions",
	"exceeds the limit on its error", "exceeds its ULP limit",
)

var wrongFromFamily = regexp.MustCompile(`^wrong result from the \w+ functions$`)

func failureTitle(cause, subject string) string {
	cause = plainerCauses.Replace(cause)
	function := subject[:strings.IndexAny(subject+" ", " (")]
	switch rest, namesFunction := strings.CutPrefix(cause, function+" "); {
	case subject == "":
		return cause
	case cause == "wrong result from "+function || wrongFromFamily.MatchString(cause):
		return subject + " gives a wrong result"
	case namesFunction && function != "a" && function != "an" && function != "the":
		return subject + " " + rest
	}
	return subject + ": " + cause
}

// subjectOf says what a case exercises. It fills in a template from rules.yaml with the parts of the case's name. It
// gives "" if there is no template, or if the name lacks a part.
func subjectOf(name string) string {
	if strings.Contains(name, reports.BatchSegment) {
		return ""
	}
	values := nameValues(name)
	complete := true
	subject := os.Expand(rules.Subjects().For(name), func(key string) string {
		complete = complete && values[key] != ""
		return values[key]
	})
	if !complete {
		return ""
	}
	return subject
}

// constantPrefixes turn the parameters of an image into the API's constants.
var constantPrefixes = map[string]string{
	"order": "CL_", "type": "CL_", "filter": "CL_FILTER_", "address": "CL_ADDRESS_",
}

// nameValues gives the variables for such a template: each key=value of the name, and each other segment by its
// position.
func nameValues(name string) map[string]string {
	values := map[string]string{}
	for i, segment := range strings.Split(name, "/") {
		if key, value, isParameter := strings.Cut(segment, "="); isParameter {
			values[key] = value
		} else {
			values[strconv.Itoa(i+1)], values["words"] = segment, strings.ReplaceAll(segment, "_", " ")
		}
	}
	if values["vector"] = values["type"]; values["width"] != "1" {
		values["vector"] += values["width"]
	}
	if values["1"] == "images" {
		for key, prefix := range constantPrefixes {
			values[key] = constantNamed(prefix + values[key])
		}
	}
	return values
}

// constantNamed spells a constant as the headers do, or gives "".
func constantNamed(name string) string {
	for _, c := range api.Constants() {
		if strings.EqualFold(c.Name, name) {
			return c.Name
		}
	}
	return ""
}
