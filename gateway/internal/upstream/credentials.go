package upstream

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

const (
	// refreshAhead renews temporary credentials early, so that none expires between signing and arrival.
	refreshAhead = 5 * time.Minute
	// stsPatience is for each of the SDK's three tries.
	stsPatience = 5 * time.Second
	// secretLifetime is how soon a rotated Secret is noticed once the kubelet has rewritten it.
	secretLifetime = 10 * time.Second
)

// identity is what decides a backend's credentials. The region picks the STS endpoint.
type identity struct {
	region, secret, roleARN, externalID string
	// apiKey says what the Secret holds.
	apiKey bool
}

func identityOf(connection v1alpha1.Connection) identity {
	who := identity{region: connection.Region, roleARN: connection.RoleARN, externalID: connection.ExternalID}
	if connection.CredentialsSecretRef != nil {
		who.secret = connection.CredentialsSecretRef.Name
	}
	if connection.APIKeySecretRef != nil {
		who.secret, who.apiKey = connection.APIKeySecretRef.Name, true
	}
	return who
}

func (who identity) credentials(ctx context.Context, secretsDir string) (aws.CredentialsProvider, error) {
	early := func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = refreshAhead }
	options := []func(*config.LoadOptions) error{config.WithRegion(who.region), config.WithCredentialsCacheOptions(early)}
	// With no cluster there are no Secrets, and the default chain stands in.
	if who.secret != "" && secretsDir != "" {
		options = append(options, config.WithCredentialsProvider(aws.NewCredentialsCache(who.mounted(secretsDir))))
	}
	settings, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("load the AWS configuration: %w", err)
	}
	if who.roleARN == "" && who.secret != "" && secretsDir != "" {
		return settings.Credentials, nil
	} else if who.roleARN == "" {
		return &renewing{cache: settings.Credentials}, nil
	}
	// Requests share one refresh, which none of them can cancel.
	client := sts.NewFromConfig(settings, func(o *sts.Options) {
		if buildable, ok := o.HTTPClient.(*awshttp.BuildableClient); ok {
			o.HTTPClient = buildable.WithTimeout(stsPatience)
		}
	})
	role := stscreds.NewAssumeRoleProvider(client, who.roleARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName, o.Duration = "outcrop", time.Hour
		if who.externalID != "" {
			o.ExternalID = &who.externalID
		}
	})
	return &renewing{cache: aws.NewCredentialsCache(role, early)}, nil
}

// renewing goes on with credentials whose early renewal fails, for as long as they are valid. The SDK's cache would
// fail requests for the whole of refreshAhead.
type renewing struct {
	cache aws.CredentialsProvider
	last  atomic.Pointer[aws.Credentials]
}

func (r *renewing) Retrieve(ctx context.Context) (aws.Credentials, error) {
	credentials, err := r.cache.Retrieve(ctx)
	switch last := r.last.Load(); {
	case err == nil && (last == nil || *last != credentials):
		r.last.Store(new(credentials))
	// The cache has moved Expires forward by refreshAhead.
	case err != nil && last != nil && time.Until(last.Expires) > -refreshAhead+stsPatience:
		return *last, nil
	}
	return credentials, err
}

func (r *renewing) invalidate() {
	if cache, cached := r.cache.(*aws.CredentialsCache); cached {
		r.last.Store(nil)
		cache.Invalidate()
	}
}

// checkSecret reads the identity's Secret, if it has one.
func (who identity) checkSecret(ctx context.Context, secretsDir string) error {
	if who.secret == "" || secretsDir == "" {
		return nil
	}
	if _, err := who.mounted(secretsDir).Retrieve(ctx); err != nil {
		return fmt.Errorf("cannot read Secret %q: %w", who.secret, err)
	}
	return nil
}

func (who identity) mounted(secretsDir string) aws.CredentialsProvider {
	dir := filepath.Join(secretsDir, who.secret)
	if !who.apiKey {
		return secretKeys(dir)
	}
	return aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		key, err := readKey(dir, "AWS_BEARER_TOKEN_BEDROCK")
		return aws.Credentials{SessionToken: key, CanExpire: true, Expires: time.Now().Add(secretLifetime)}, err
	})
}

// secretKeys provides the access keys in a mounted Secret's folder.
type secretKeys string

func (dir secretKeys) Retrieve(context.Context) (aws.Credentials, error) {
	id, idErr := readKey(string(dir), "AWS_ACCESS_KEY_ID")
	secret, secretErr := readKey(string(dir), "AWS_SECRET_ACCESS_KEY")
	token, tokenErr := readKey(string(dir), "AWS_SESSION_TOKEN")
	if errors.Is(tokenErr, fs.ErrNotExist) {
		tokenErr = nil
	}
	return aws.Credentials{
		AccessKeyID: id, SecretAccessKey: secret, SessionToken: token,
		CanExpire: true, Expires: time.Now().Add(secretLifetime),
	}, errors.Join(idErr, secretErr, tokenErr)
}

// readKey trims the newline that Secrets made with echo or from a file carry. A blank key is a missing one.
func readKey(dir, key string) (string, error) {
	value, err := os.ReadFile(filepath.Join(dir, key))
	text := strings.TrimSpace(string(value))
	if err == nil && text == "" {
		err = fmt.Errorf("%s is blank: %w", key, fs.ErrNotExist)
	}
	return text, err
}
