package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/selection"
)

func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		_ = cmd.MarkFlagRequired(name) // it fails only for a flag that was not declared
	}
}

// The annotations in which a flag names others. Cobra's own groups have errors only in English.
const (
	forbids = "forbids"
	needs   = "needs"
)

func forbidTogether(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		annotateFlag(cmd, name, forbids, names...)
	}
}

func requireTogether(cmd *cobra.Command, one, other string) {
	annotateFlag(cmd, one, needs, other)
	annotateFlag(cmd, other, needs, one)
}

func annotateFlag(cmd *cobra.Command, name, key string, others ...string) {
	_ = cmd.Flags().SetAnnotation(name, key, slices.Concat(cmd.Flag(name).Annotations[key], others)) // the flag exists
}

func addReasonFlag(a *app, cmd *cobra.Command, reason *string) {
	cmd.Flags().StringVar(reason, "reason", "", a.say("why, in `TEXT` that the history keeps (required)"))
	requireFlags(cmd, "reason")
}

func addRoleFlag(a *app, cmd *cobra.Command, role *selection.Role) {
	cmd.Flags().StringVar((*string)(role), "role", "", a.say("`student|teacher`, for an ID that is both"))
}

// pickNamed returns the known things that were named, each once; "all" names them all.
func pickNamed[Name ~string](what string, names []string, known []Name) ([]Name, error) {
	var picked []Name
	for _, name := range names {
		switch name := Name(strings.TrimSpace(name)); {
		case name == "all":
			picked = slices.Clone(known)
		case !slices.Contains(known, name):
			return nil, usageErrorf("there is no %s %q: choose from %s", what, name, strings.Join(namesOf(known), ", "))
		case !slices.Contains(picked, name):
			picked = append(picked, name)
		}
	}
	return picked, nil
}

func namesOf[Name ~string](all []Name) []string {
	names := make([]string, len(all))
	for i, name := range all {
		names[i] = string(name)
	}
	return names
}
