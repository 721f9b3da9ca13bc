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

func addReasonFlag(cmd *cobra.Command, reason *string) {
	cmd.Flags().StringVar(reason, "reason", "", "why, in `TEXT` that the history keeps (required)")
	requireFlags(cmd, "reason")
}

func addRoleFlag(cmd *cobra.Command, role *selection.Role) {
	cmd.Flags().StringVar((*string)(role), "role", "", "`student|teacher`, for an ID that is both")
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
