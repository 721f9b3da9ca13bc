package roster

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// A reply to a browser can be lost, and with it the only copy of its codes. So a page issues
// them in two steps: PrepareCodes sends a file, and UseCodes follows once that has arrived.

// codeFileIDLength is enough to tell one cohort's files apart. The ID is no secret.
const codeFileIDLength = 8

// PrepareCodes hands new codes to keep, with the ID of their file. They do not work yet, and the
// old ones still do. It drops any earlier file of the actor's that was never put to use.
func (r *Registrar) PrepareCodes(ctx context.Context, request CodeRequest, previewed query.Stamp, keep func(fileID string, codes []AccessCode) error) error {
	file := store.CodeFile{ID: rand.Text()[:codeFileIDLength], ActorID: r.actor.ID, Made: r.now()}
	var codes []AccessCode
	err := r.store.View(ctx, func(snap *store.Snapshot) (err error) {
		_, codes, err = drawCodes(snap, request, previewed)
		return err
	})
	if err != nil {
		return err
	}
	if err := keep(file.ID, codes); err != nil {
		return err
	}
	pending := make([]store.PendingCode, len(codes))
	for i, code := range codes {
		pending[i] = store.PendingCode{Account: store.Account{Actor: code.Actor, Credential: code.credential}, Replaces: code.replaces}
	}
	return r.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.DropPendingCodeFiles(file.ActorID); err != nil {
			return err
		}
		return tx.AddCodeFile(file, pending)
	})
}

// CodeFiles lists the files that the actor was sent, oldest first.
func (r *Registrar) CodeFiles(ctx context.Context) (files []store.CodeFile, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) (err error) {
		files, err = snap.CodeFilesOf(r.actor.ID)
		return err
	})
	return files, err
}

var errCodeFileOutdated = selection.Refusef(
	"the codes in this file were not put to use, because codes or people have changed since it was made: delete it, and issue the codes again")

// UseCodes makes the codes of a file that has arrived their holders' own, all or none. A repeat changes nothing.
func (r *Registrar) UseCodes(ctx context.Context, fileID string) error {
	return r.store.Update(ctx, func(tx *store.Tx) error {
		files, err := tx.CodeFilesOf(r.actor.ID)
		i := slices.IndexFunc(files, func(f store.CodeFile) bool { return f.ID == fileID })
		switch {
		case err != nil:
			return err
		case i < 0:
			return errCodeFileOutdated
		case files[i].InUse:
			return nil
		}
		codes, err := pendingCodes(tx.Snapshot, fileID)
		if err != nil {
			return err
		}
		if err := r.saveCodes(tx, codes); err != nil {
			return err
		}
		return tx.MarkCodeFileInUse(fileID)
	})
}

// pendingCodes reads a file's credentials, provided that its people and their codes are as they were.
func pendingCodes(snap *store.Snapshot, fileID string) ([]AccessCode, error) {
	pending, err := snap.PendingCodes(fileID)
	if err != nil {
		return nil, err
	}
	people, err := codeHolders(snap, CodeRequest{})
	if err != nil {
		return nil, err
	}
	holders := query.Keyed(people, func(c AccessCode) selection.Actor { return c.Actor })
	codes := make([]AccessCode, len(pending))
	for i, p := range pending {
		holder, stays := holders[p.Actor]
		if !stays || holder.replaces != p.Replaces {
			return nil, errCodeFileOutdated
		}
		holder.credential = p.Credential
		codes[i] = holder
	}
	return codes, nil
}

// DropCodes forgets the actor's file that never arrived. Everyone keeps the code that they had.
func (r *Registrar) DropCodes(ctx context.Context) error {
	return r.store.Update(ctx, func(tx *store.Tx) error { return tx.DropPendingCodeFiles(r.actor.ID) })
}
