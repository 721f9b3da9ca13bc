package testenv

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/moby/moby/api/pkg/stdcopy"
	dockercontainer "github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/log"
)

const engineTimeout = time.Minute

// Testcontainers narrates every step on stderr unless told not to.
var silenceTestcontainers = sync.OnceFunc(func() { log.SetDefault(log.NewNoopLogger()) })

// container hosts a server on the Docker engine. It waits for no log line, so
// any image will do that takes the official one's arguments and variables.
type container struct {
	engine  *testcontainers.DockerClient
	name    string
	image   string
	options []testcontainers.ContainerCustomizer
	created bool
}

func newContainer(ctx context.Context, image, port, addr string, env map[string]string, args []string) (host, error) {
	engine, err := connectEngine(ctx)
	if err != nil {
		return nil, err
	}
	name := "duoselect-" + strings.ToLower(rand.Text()[:12])
	return &container{engine: engine, name: name, image: image, options: []testcontainers.ContainerCustomizer{
		testcontainers.WithName(name),
		testcontainers.WithEnv(env),
		testcontainers.WithCmd(args...),
		testcontainers.WithExposedPorts(port),
		publish(network.MustParsePort(port), netip.MustParseAddrPort(addr)),
	}}, nil
}

// publish pins the port. Left to itself Docker would listen on every
// interface, and on another port after each restart.
func publish(port network.Port, at netip.AddrPort) testcontainers.ContainerCustomizer {
	return testcontainers.WithHostConfigModifier(func(config *dockercontainer.HostConfig) {
		config.PortBindings = network.PortMap{port: {{HostIP: at.Addr(), HostPort: strconv.Itoa(int(at.Port()))}}}
	})
}

func connectEngine(ctx context.Context) (*testcontainers.DockerClient, error) {
	silenceTestcontainers()
	bounded, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	engine, err := pingEngine(bounded)
	if err == nil {
		return engine, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("a Docker engine is %w: start one that `docker version` can reach, or use --env local, which needs mysqld and redis-server on PATH; %s\n  Testcontainers said: %w",
		ErrUnavailable, embeddedHint, err)
}

func pingEngine(ctx context.Context) (engine *testcontainers.DockerClient, err error) {
	// Testcontainers reports a missing engine by panicking on some paths.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if engine, err = testcontainers.NewDockerClientWithOpts(ctx); err != nil {
		return nil, err
	}
	if _, err = engine.Ping(ctx, client.PingOptions{}); err != nil {
		_ = engine.Close()
	}
	return engine, err
}

func (c *container) start(ctx context.Context) error {
	if c.created {
		_, err := c.engine.ContainerStart(ctx, c.name, client.ContainerStartOptions{})
		return err
	}
	// Only the pull may be interrupted. The engine finishes creating a
	// container even when its caller has gone, and remove could then miss it.
	image := mirrored(c.image)
	if err := c.pullIfMissing(ctx, image); err != nil {
		return fmt.Errorf("get the image %s (name another with --mysql-image or --redis-image, or a mirror with TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX): %w", image, err)
	}
	c.created = true
	_, err := testcontainers.Run(context.WithoutCancel(ctx), c.image, c.options...)
	return err
}

func (c *container) pullIfMissing(ctx context.Context, image string) error {
	if _, err := c.engine.ImageInspect(ctx, image); !cerrdefs.IsNotFound(err) {
		return err
	}
	provider, err := testcontainers.NewDockerProvider()
	if err != nil {
		return err
	}
	defer provider.Close()
	return provider.PullImage(ctx, image)
}

func (c *container) kill(ctx context.Context) error {
	// Unlike the engine's kill, its stop accepts a container that has ended.
	_, err := c.engine.ContainerStop(ctx, c.name, client.ContainerStopOptions{Signal: "SIGKILL", Timeout: new(0)})
	return err
}

func (c *container) ended(ctx context.Context) error {
	found, err := c.engine.ContainerInspect(ctx, c.name, client.ContainerInspectOptions{})
	if err != nil || found.Container.State.Running {
		return err
	}
	return fmt.Errorf("the container ended (exit status %d)", found.Container.State.ExitCode)
}

func (c *container) log(ctx context.Context) (string, error) {
	stream, err := c.engine.ContainerLogs(ctx, c.name, client.ContainerLogsOptions{ShowStdout: true, ShowStderr: true})
	if err != nil {
		return "", err
	}
	defer stream.Close()
	var text strings.Builder
	_, err = stdcopy.StdCopy(&text, &text, stream)
	return text.String(), err
}

func (c *container) remove() error {
	defer c.engine.Close()
	ctx, cancel := context.WithTimeout(context.Background(), engineTimeout)
	defer cancel()
	_, err := c.engine.ContainerRemove(ctx, c.name, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
	if cerrdefs.IsNotFound(err) {
		return nil
	}
	return err
}
