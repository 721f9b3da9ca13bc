package server

import (
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/duoselect/duoselect/selection/api"
)

// The other tests hold every answer that they get against the same file.
func TestOpenAPIListsExactlyTheRoutes(t *testing.T) {
	spec, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	if err == nil {
		err = spec.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	var served, described []string
	for path, route := range new(Handler).newRoutes() {
		for method := range route {
			served = append(served, method+" "+path)
		}
	}
	for path, item := range spec.Paths.Map() {
		for method := range item.Operations() {
			described = append(described, method+" "+path)
		}
	}
	slices.Sort(served)
	if slices.Sort(described); !slices.Equal(served, described) {
		t.Errorf("served    %v\ndescribed %v", served, described)
	}
}
