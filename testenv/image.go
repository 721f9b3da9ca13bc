package testenv

import (
	"path"
	"strings"

	"github.com/testcontainers/testcontainers-go"
)

// mirrored is the name under which Testcontainers will run image: Docker Hub's images
// get its TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX. It does not export that rule.
func mirrored(image string) string {
	prefix := testcontainers.ReadConfig().Config.HubImageNamePrefix
	host, _, hasPath := strings.Cut(image, "/")
	if prefix == "" || hasPath && strings.ContainsAny(host, ".:") && !strings.EqualFold(host, "docker.io") {
		return image
	}
	return path.Join(prefix, image)
}
