package batch_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// eachCarefulShop is eachShop in which every batch needs approval.
func eachCarefulShop(t *testing.T, test func(s *shop)) {
	eachShop(t, func(_ *testing.T, s *shop) {
		s.settings.Approval = settings.ApprovalAll
		test(s)
	})
}

func (s *shop) approveAs(actor string, shown batch.Batch) (batch.Batch, error) {
	return s.Approve(s.t.Context(), shown.ID, batch.Decision{Actor: actor, Attempt: shown.Attempt}, batch.Options{})
}

func (s *shop) approve(shown batch.Batch) batch.Batch {
	s.t.Helper()
	return s.wantState(s.must(s.approveAs("linus", s.wantState(shown, batch.AwaitingApproval))), batch.Applied)
}

func (s *shop) wantState(b batch.Batch, want batch.State) batch.Batch {
	s.t.Helper()
	if b = s.must(s.Get(s.t.Context(), b.ID)); b.State != want {
		s.t.Fatalf("batch %d is %s, want %s", b.ID, b.State, want)
	}
	return b
}

func (s *shop) wantAuditOf(b batch.Batch, want ...string) {
	s.t.Helper()
	entries, err := audit.Search(s.t.Context(), s.db, audit.Query{Area: audit.Products, Limit: 100})
	testserver.Must(s.t, err)
	var got []string
	for _, entry := range slices.Backward(entries) {
		if entry.Subject == fmt.Sprint(b.ID) {
			got = append(got, entry.Actor+": "+entry.What.String())
		}
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the audit log has %q, want %q", got, want)
	}
}

func TestOnlyASecondPersonApproves(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		ctx := s.t.Context()
		draft := s.stage(batch.Spec{Actor: "token:erp", Maker: "ada", Source: batch.FromAPI}, price("A", "11"))
		draft = s.must(s.Restage(ctx, draft.ID, "grace"))
		waiting := s.wantState(s.apply(draft, batch.Options{Actor: "sso:grace", PublishNow: new(true)}), batch.AwaitingApproval)
		s.wantState(s.apply(waiting, batch.Options{Actor: "linus", Confirm: true}), batch.AwaitingApproval)
		s.refusedWith("batch_not_draft")(s.Restage(ctx, waiting.ID, "linus"))
		s.refusedWith("batch_not_draft")(waiting, s.Discard(ctx, waiting.ID))
		for _, involved := range []string{"token:erp", "ada", "sso:Ada", "sso:grace", "sso:grace#2", "grace", ""} {
			s.refusedWith("own_batch")(s.approveAs(involved, waiting))
		}
		testserver.Must(s.t, s.Prune(ctx, s.db.Now().Add(time.Hour)))
		s.wantProducts("A 10.00 v1", "B 10.00 v1", "C 10.00 v1")

		if done := s.approve(waiting); done.DecidedBy != "linus" || !done.PublishNow {
			s.t.Errorf("the approved batch is %+v", done)
		}
		s.must(s.approveAs("ken", waiting))
		s.wantProducts("A 11.00 v2", "B 10.00 v1", "C 10.00 v1")
		s.wantAuditOf(waiting, "sso:grace: Asked for approval of batch 3", "linus: Approved batch 3, as sso:grace had asked",
			"token:erp: Prepared batch 3, which linus applied", "linus: Change 1 products")
	})
}

func TestWhichBatchesWait(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		link := batch.Spec{Actor: "system:link", Source: batch.FromLink}
		for _, c := range []struct {
			policy settings.Approval
			spec   batch.Spec
			price  string
			waits  bool
		}{
			{settings.ApprovalOff, ada, "99", false},
			{settings.ApprovalGuarded, ada, "11", false},
			{settings.ApprovalGuarded, ada, "99", true},
			{settings.ApprovalAll, ada, "11", true},
			{settings.ApprovalAll, ada, "10", false}, // it changes nothing
			{settings.ApprovalAll, link, "11", false},
			{settings.ApprovalAll, link, "99", true},
		} {
			s.settings.Approval = c.policy
			if waits, err := s.NeedsApproval(t.Context(), s.stage(c.spec, price("A", c.price))); err != nil || waits != c.waits {
				t.Errorf("%s, %s from %s: waits is %t, error %v", c.policy, c.price, c.spec.Source, waits, err)
			}
		}
		s.refusedWith(batch.CodeConfirm)(s.Submit(t.Context(), ada, batch.Options{}, price("A", "99")))
	})
}

func TestAnUndoNeverWaitsButItsUndoDoes(t *testing.T) {
	eachShop(t, func(_ *testing.T, s *shop) {
		s.settings.Approval = settings.ApprovalGuarded
		s.wantState(s.undo(s.undo(s.submit(ada, price("B", "11")))), batch.Applied)

		undone := s.wantState(s.undo(s.approve(s.submit(ada, price("A", "1")))), batch.Applied)
		redone := s.wantState(s.undo(undone), batch.AwaitingApproval)
		s.wantProducts("A 10.00 v3", "B 11.00 v4", "C 10.00 v1")
		s.wantState(s.undo(s.approve(redone)), batch.Applied)
	})
}

func TestASaleAndItsCorrectionsWaitButNotItsEnd(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		ctx, spec := s.t.Context(), ada
		spec.StartsAt = new(s.db.Now())
		sale := s.approve(s.submit(spec, price("A", "8")))
		correction := s.apply(s.must(s.StageSaleChange(ctx, ada, sale.ID, batch.ItemsOf(price("B", "7")))), confirmed)
		s.wantState(correction, batch.AwaitingApproval)
		s.wantState(s.apply(s.must(s.StageSaleEnd(ctx, ada, sale.ID)), batch.Options{}), batch.Applied)
		s.refusedWith("sale_over")(s.approveAs("linus", correction))
		s.wantProducts("A 10.00 v3", "B 10.00 v1", "C 10.00 v1")
	})
}

func TestASaleThatIsOverBeforeItsApprovalIsStopped(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		spec := ada
		spec.EndsAt = new(s.db.Now().Add(time.Hour))
		waiting := s.submit(spec, price("A", "8"))
		testserver.Must(s.t, s.StopOverdue(s.t.Context()))
		s.wantState(waiting, batch.AwaitingApproval)

		testserver.Must(s.t, s.db.Model(&batch.Batch{ID: waiting.ID}).Update("ends_at", s.db.Now().Add(-time.Second)).Error)
		testserver.Must(s.t, s.StopOverdue(s.t.Context()))
		if failure := s.wantState(waiting, batch.Failed).Failure; failure.Code != "sale_over" {
			s.t.Errorf("it failed with %v", failure)
		}
	})
}

func TestAConflictSinceTheRequestStopsIt(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		ctx, skipping := s.t.Context(), batch.Options{SkipErrors: true}
		shown := s.apply(s.stage(ada, price("A", "11"), price("B", "12"), price("missing", "13")), skipping)
		s.approve(s.submit(grace, set("B", catalog.FieldName, "Renamed")))
		s.wantState(s.must(s.Recheck(ctx, shown.ID)), batch.AwaitingApproval)

		s.approve(s.submit(grace, price("A", "9")))
		s.refusedWith("approval_outdated")(s.approveAs("linus", shown))
		s.wantState(shown, batch.Failed)
		s.wantProducts("A 9.00 v2", "B 10.00 v2", "C 10.00 v1")
		if returned, err := s.Returned(ctx, "ada", shown.CreatedAt.Add(-time.Second), 10); err != nil || len(returned) != 1 {
			s.t.Errorf("ada has got back %v, error %v", returned, err)
		}

		again := s.apply(shown, skipping)
		s.refusedWith("approval_outdated")(s.approveAs("linus", shown))
		s.approve(again)
		s.wantProducts("A 9.00 v2", "B 12.00 v3", "C 10.00 v1")
	})
}

func TestARequestIsRejectedOrWithdrawn(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		ctx, keyed := s.t.Context(), ada
		keyed.Key = "monday"
		waiting := s.submit(keyed, price("A", "11"))
		if repeated := s.submit(keyed, price("A", "11")); repeated.ID != waiting.ID || repeated.Attempt != waiting.Attempt {
			s.t.Errorf("the repeat made another request: %+v", repeated)
		}
		linus := batch.Decision{Actor: "linus", Attempt: waiting.Attempt}
		s.refusedWith("required")(waiting, s.Reject(ctx, waiting.ID, linus, " "))
		s.refusedWith("not_requester")(waiting, s.Withdraw(ctx, waiting.ID, "linus"))
		testserver.Must(s.t, s.Reject(ctx, waiting.ID, linus, "Too dear"))
		testserver.Must(s.t, s.Prune(ctx, s.db.Now().Add(time.Hour)))
		s.refusedWith("batch_rejected")(s.approveAs("ken", waiting))
		s.refusedWith("batch_rejected")(s.Submit(ctx, keyed, confirmed, price("A", "11")))
		s.wantRows(waiting, "changed")
		s.wantAuditOf(waiting, "ada: Asked for approval of batch 2", "linus: Rejected batch 2: Too dear")

		keyed.Key = "tuesday"
		withdrawn := s.submit(keyed, price("A", "12"))
		testserver.Must(s.t, s.Withdraw(ctx, withdrawn.ID, "ada"))
		s.refusedWith("batch_not_waiting")(s.approveAs("linus", withdrawn))
		s.wantState(s.submit(keyed, price("A", "12")), batch.AwaitingApproval)
		s.wantProducts("A 10.00 v1", "B 10.00 v1", "C 10.00 v1")
	})
}

func TestOfAnApprovalAndARejectionAtOnceOneWins(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		for i := range 5 {
			waiting := s.submit(ada, price("A", fmt.Sprintf("10.%d1", i)))
			var approval, rejection error
			var both sync.WaitGroup
			both.Go(func() { _, approval = s.approveAs("linus", waiting) })
			both.Go(func() {
				rejection = s.Reject(s.t.Context(), waiting.ID, batch.Decision{Actor: "ken", Attempt: waiting.Attempt}, "No")
			})
			both.Wait()
			switch {
			case approval == nil && problem.HasCode(rejection, "batch_not_waiting"):
				s.wantState(waiting, batch.Applied)
			case rejection == nil && problem.HasCode(approval, "batch_rejected"):
				s.wantState(waiting, batch.Rejected)
			default:
				s.t.Fatalf("the approval gave %v, and the rejection %v", approval, rejection)
			}
		}
	})
}

func TestTwoApproversAtOnceApplyItOnce(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		waiting := s.submit(ada, price("A", "11"))
		var both sync.WaitGroup
		for _, approver := range []string{"linus", "ken"} {
			both.Go(func() {
				if done, err := s.approveAs(approver, waiting); err != nil || done.State != batch.Applied && done.State != batch.Applying {
					s.t.Errorf("for %s the batch is %s, error %v", approver, done.State, err)
				}
			})
		}
		both.Wait()
		winner := s.wantState(waiting, batch.Applied).DecidedBy
		s.wantProducts("A 11.00 v2", "B 10.00 v1", "C 10.00 v1")
		s.wantAuditOf(waiting, "ada: Asked for approval of batch 2", winner+": Approved batch 2, as ada had asked",
			"ada: Prepared batch 2, which "+winner+" applied", winner+": Change 1 products")
	})
}

func TestNobodyIsAskedToApproveNothing(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		same, other := s.stage(ada, price("A", "11")), s.stage(ada, price("A", "12"))
		s.approve(s.submit(grace, price("A", "11")))
		s.wantState(s.apply(same, batch.Options{}), batch.Applied)
		s.refusedWith(batch.CodeStale)(s.Apply(s.t.Context(), other.ID, batch.Options{}))
		s.wantProducts("A 11.00 v2", "B 10.00 v1", "C 10.00 v1")
	})
}

func TestACostThatRisesAboveAWaitingPriceStopsIt(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		shown := s.submit(ada, price("A", "8"), price("B", "8"))
		s.approve(s.submit(grace, set("A", catalog.FieldCost, "9")))
		s.refusedWith("approval_outdated")(s.approveAs("linus", shown))
		if title := s.wantState(shown, batch.Failed).Title().String(); title != "Change 2 products" {
			s.t.Errorf("the stopped batch is called %q", title)
		}
		s.wantProducts("A 10.00 v2", "B 10.00 v1", "C 10.00 v1")
	})
}

func TestARequestIsAnEventAndNoChange(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		ctx, spec, log := s.t.Context(), ada, changelog.New(s.db, testserver.Logger(s.t))
		spec.StartsAt = new(s.db.Now())
		sale := s.approve(s.submit(spec, price("A", "8")))
		head, err := log.Head(ctx)
		testserver.Must(s.t, err)
		s.apply(s.must(s.StageSaleChange(ctx, ada, sale.ID, batch.ItemsOf(price("A", "7")))), confirmed)

		if events, err := log.Events(ctx, head, 10); err != nil || len(events) != 1 || events[0].Cause != changelog.BatchAwaitingApproval {
			s.t.Errorf("the events are %+v, error %v", events, err)
		}
		if page, err := log.Read(ctx, head, 10); err != nil || len(page.Changes) > 0 {
			s.t.Errorf("the feed has %+v, error %v", page.Changes, err)
		}
	})
}
