// Package upload keeps files in the database while an operator decides how to
// read them, so that any instance can serve the next step.
package upload

import (
	"context"
	"errors"
	"io"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

const (
	// chunkBytes stays far below MySQL's max_allowed_packet, even when escaped.
	chunkBytes = 512 << 10
	// KeptPerActor is how many of one person's uploads are kept.
	KeptPerActor = 10
)

// Upload is one stored file.
type Upload struct {
	ID    int64
	Actor string
	Name  string
	// Size is zero until the whole file is stored.
	Size int64
	// BatchID is the draft last staged from the file, and Form the choices that
	// it was staged with, as a query string.
	BatchID   int64
	Form      string
	CreatedAt time.Time
}

type uploadChunk struct {
	UploadID int64
	Position int64 // of the first byte
	Data     []byte
}

// Store holds uploads.
type Store struct {
	db *database.DB
}

// NewStore returns the uploads kept in db.
func NewStore(db *database.DB) *Store { return &Store{db: db} }

// Save stores content as it arrives, and drops the actor's oldest uploads.
func (s *Store) Save(ctx context.Context, actor, name string, content io.Reader) (Upload, error) {
	db := s.db.WithContext(ctx)
	upload := Upload{Actor: actor, Name: name}
	if err := db.Create(&upload).Error; err != nil {
		return Upload{}, err
	}
	if err := saveChunks(db, &upload, content); err != nil {
		return Upload{}, errors.Join(err, s.remove(context.WithoutCancel(ctx), []int64{upload.ID}))
	}
	var ids []int64
	if err := db.Model(&Upload{}).Where("actor = ?", actor).Order("id DESC").Pluck("id", &ids).Error; err != nil {
		return Upload{}, err
	}
	return upload, s.remove(ctx, ids[min(len(ids), KeptPerActor):])
}

func saveChunks(db *gorm.DB, upload *Upload, content io.Reader) error {
	for {
		// Not io.ReadFull, whose error for a short last chunk is also that of a broken upload.
		data, err := io.ReadAll(io.LimitReader(content, chunkBytes))
		if err != nil {
			return err
		}
		if len(data) == 0 {
			break
		}
		if err := db.Create(&uploadChunk{UploadID: upload.ID, Position: upload.Size, Data: data}).Error; err != nil {
			return err
		}
		upload.Size += int64(len(data))
	}
	if upload.Size == 0 {
		return problem.Invalid("empty_file", "The file is empty.").On("file")
	}
	return db.Model(upload).Update("size", upload.Size).Error
}

// CodeGone is the code of the problem for an upload that is not, or no longer, kept.
const CodeGone = "upload_not_found"

func errGone() error {
	return problem.NotFound(CodeGone, "This upload is no longer kept. Upload the file again.")
}

// Get returns one upload.
func (s *Store) Get(ctx context.Context, id int64) (Upload, error) {
	return s.take(ctx, "id = ?", id)
}

// OfBatch returns the upload that a batch was staged from.
func (s *Store) OfBatch(ctx context.Context, batchID int64) (Upload, error) {
	return s.take(ctx, "batch_id = ?", batchID)
}

func (s *Store) take(ctx context.Context, condition string, value int64) (upload Upload, err error) {
	err = s.db.WithContext(ctx).Where(condition, value).Where("size > 0").Take(&upload).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = errGone()
	}
	return upload, err
}

// Staged records the draft that an upload has become, and the form that made it.
func (s *Store) Staged(ctx context.Context, id, batchID int64, form string) error {
	return s.db.WithContext(ctx).Model(&Upload{ID: id}).Updates(Upload{BatchID: batchID, Form: form}).Error
}

// Content returns the file's bytes, which are fetched as they are read.
func (s *Store) Content(ctx context.Context, upload Upload) io.Reader {
	return &reader{db: s.db.WithContext(ctx), upload: upload}
}

type reader struct {
	db       *gorm.DB
	upload   Upload
	position int64
	unread   []byte
}

func (r *reader) Read(p []byte) (int, error) {
	if r.position == r.upload.Size {
		return 0, io.EOF
	}
	if len(r.unread) == 0 {
		var chunk uploadChunk
		err := r.db.Where("upload_id = ? AND position = ?", r.upload.ID, r.position).Take(&chunk).Error
		if errors.Is(err, gorm.ErrRecordNotFound) {
			err = errGone() // pruned meanwhile: half a file must not pass for the whole
		}
		if err != nil {
			return 0, err
		}
		r.unread = chunk.Data
	}
	n := copy(p, r.unread)
	r.unread, r.position = r.unread[n:], r.position+int64(n)
	return n, nil
}

// Prune deletes the uploads made before a time.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	var ids []int64
	if err := s.db.WithContext(ctx).Model(&Upload{}).Where("created_at < ?", before).Pluck("id", &ids).Error; err != nil {
		return err
	}
	return s.remove(ctx, ids)
}

func (s *Store) remove(ctx context.Context, ids []int64) error {
	for _, id := range ids {
		if err := s.db.WithContext(ctx).Delete(&Upload{}, id).Error; err != nil { // its chunks cascade
			return err
		}
	}
	return nil
}
