package batch

import "context"

// File describes the file that a batch was imported from.
type File struct {
	// UploadID is zero unless the file was uploaded in the console.
	UploadID int64 `json:"upload_id,omitempty"`
	// UnreadColumns and UnreadSheets name the parts of it that were not imported.
	UnreadColumns []string `json:"unread_columns,omitempty"`
	UnreadSheets  []string `json:"unread_sheets,omitempty"`
	// OutdatedRows counts the rows of an export that show a value which has since
	// been replaced. The later value stays, though the file may seem to ask otherwise.
	OutdatedRows int `json:"outdated_rows,omitempty"`
	// ErasedKeys counts, for each attribute that the file removes by replacing the
	// attributes whole, the products that lose it.
	ErasedKeys map[string]int `json:"erased_keys,omitempty"`
}

// completeFile adds to the batch's File what is known once every row is staged.
func (st *stager) completeFile(ctx context.Context) error {
	if st.batch.File == nil || st.outdated+len(st.erased) == 0 {
		return nil
	}
	file := *st.batch.File
	file.OutdatedRows, file.ErasedKeys = st.outdated, st.erased
	return inState(st.store.db.WithContext(ctx), st.batch.ID, Staging).Select("file").Updates(&Batch{File: &file}).Error
}
